"""One function and one entry are enough."""

import numpy as np
import pytest

import grabcat
from grabcat.segmentation.methods import METHODS, Clusters, Cost, Method
from grabcat.selection.finders import FINDERS, Finder
from tests.pictures import noise, squares
from tests.scoring.client import imported, page_of, swept
from tests.scoring.datasets import tiny_dataset
from tests.web.api import edit

pytestmark = pytest.mark.anyio


async def test_a_new_method_appears_everywhere(client, image):
    def stripes(points, settings):
        return Clusters(np.arange(len(points.values)) % settings.k)

    METHODS["stripes"] = Method(
        "stripes", "Stripes", (), stripes, lambda _: Cost(50, 10**6, "stripes")
    )
    assert grabcat.segment(squares(), "course", method="stripes", k=2).shares.tolist() == [0.5, 0.5]
    assert "Stripes" in (await client.get(f"/studio/{image[-24:]}")).text
    url = await imported(client, tiny_dataset())
    results = await swept(client, url, {"values": {"method": ["stripes"], "seed": [0, 1]}})
    assert [row["images"] for row in results["combinations"]] == [2]
    assert "<td>Stripes</td>" in (await client.get(f"{page_of(url)}/write-up/report")).text


async def test_a_new_subject_finder_appears_everywhere(client, image):
    class Everything:
        def spread(self, mask, new, keep, kept, excluded, extent):
            mask[:] = keep

    def guess(photo):
        return np.ones(photo.size.shape, bool), False

    FINDERS["everything"] = Finder(guess, lambda _: Everything(), lambda _: 0, lambda _: 0)
    assert grabcat.cut_out(noise(20, 20), "everything")[..., 3].all()
    assert grabcat.Selector(squares(), "everything").mask([(1, 1, True)]).all()
    assert (await edit(client, image, "click", points=[[1, 1]], model="everything")).all()
