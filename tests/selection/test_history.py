import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grabcat.imaging.photo import Photo
from grabcat.selection.history import History
from grabcat.selection.operations import SmartClick
from grabcat.selection.selector import Selector
from tests.pictures import squares

PHOTO = Photo.of(squares())
clicks = st.tuples(st.integers(0, 89), st.integers(0, 59), st.booleans())


class Masks(list):
    def mask_after(self, step):
        return self[step].copy()

    def region_of(self, step):
        return None


@given(st.lists(clicks | st.integers(0, 99), max_size=12))
def test_taking_clicks_back_in_any_order_equals_never_making_them(actions):
    """A whole number takes back one of the clicks that stand."""
    history, masks = History(), Masks([np.zeros(PHOTO.size.shape, bool)])
    for action in actions:
        if isinstance(action, tuple):
            click = SmartClick(action="click", points=[action[:2]], keep=action[2])
            step, mask = click.model_dump(), masks[-1].copy()
            click.apply(mask, PHOTO, list(history.clicks.values()))
        elif history.clicks:
            number = list(history.clicks)[action % len(history.clicks)]
            step, mask = (
                {"action": "forget", "step": number},
                history.mask_without(number, PHOTO, masks),
            )
        else:
            continue
        history = history.extended([step])
        masks.append(mask)
    standing = [(*hint.points[0], hint.keep) for hint in history.clicks.values()]
    assert np.array_equal(masks[-1], Selector(PHOTO).mask(standing))
