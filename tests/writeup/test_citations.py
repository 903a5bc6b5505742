import pytest
from hypothesis import given
from hypothesis import strategies as st

from grabcat.writeup.citations import Numbering, as_shown, broken, cited, with_loose_ends_tied

BEFORE = Numbering(figure=list("abcdef"), row=list("stuvwxyz"))
WITHOUT_THE_SECOND = Numbering(figure=list("acdef"), row=list("suvwxyz"))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Figures 3 and 5, unlike rows 6 and 7.", "Figures 2 and 4, unlike rows 5 and 6."),
        ("(fig. 4; Figs 1, 3, and 6)", "(fig. 3; Figs 1, 2, and 5)"),
        ("Rows 6-8 and row #3 vs. 4", "Rows 5–7 and row #2 vs. 3"),
        ("Figure 3, 4 and 5", "Figure 2, 3 and 4"),
        ("In row 3, 4 images fail", "In row 2, 4 images fail"),
        ("rows 3 and 4, 0.91 and 5%", "rows 2 and 3, 0.91 and 5%"),
        ("Figure 2 is bad", "Figure [missing: was 2] is bad"),
        ("rows 1 to 3", "rows 1–2 and [missing: was 2]"),
        ("Figure 3 of the homework, arrow 3, k = 3", "Figure 3 of the homework, arrow 3, k = 3"),
    ],
)
def test_numbers_follow_their_targets(written, shown):
    saved = cited(written, BEFORE)
    assert as_shown(saved, WITHOUT_THE_SECOND) == shown
    assert bool(broken(saved, WITHOUT_THE_SECOND, range(1, 8))) == ("missing" in shown)


def test_a_row_that_comes_back_is_cited_again_even_after_an_edit():
    saved = cited("See row 2.", BEFORE)
    edited = cited(f"{as_shown(saved, WITHOUT_THE_SECOND)} More.", WITHOUT_THE_SECOND, saved)
    assert as_shown(edited, BEFORE) == "See row 2. More."


def test_a_figure_may_be_cited_before_it_is_kept():
    saved = cited("Figure 3", Numbering())
    assert broken(saved, Numbering(), []) == ["This cites figure 3, and there is none yet."]
    assert as_shown(with_loose_ends_tied(saved, BEFORE), WITHOUT_THE_SECOND) == "Figure 2"


@given(
    st.lists(st.sampled_from(["row", "Figures", " ", "1", "3", "9", "0", ",", " and ", "-", "."]))
)
def test_text_is_untouched_while_nothing_moves(words):
    assert as_shown(cited(text := "".join(words), BEFORE), BEFORE) == text
