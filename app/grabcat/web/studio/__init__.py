"""The studio, where one photo is segmented and cut out."""

from grabcat.web.core import joined
from grabcat.web.studio import compare, finishing, model, segmentation, selection, views

api = joined(segmentation.api, selection.api, finishing.api, model.api)
pages = joined(views.pages, compare.pages, model.pages)
