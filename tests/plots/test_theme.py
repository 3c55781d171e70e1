import re

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import font_manager

from tabmc.plots.fonts import find_cjk_font
from tabmc.plots.marks import band, fit, name_line
from tabmc.plots.theme import BLUE, VERMILION, colours, panels, say, styled, styled_for


def titled(text):
    with styled():
        figure, [[axes]] = panels(1, 1, 1)
        axes.set_title(say(text))
    return figure, axes


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from(["on-policy", "off-policy", "sarsa", "new"]), max_size=9))
def test_up_to_nine_learners_all_get_different_colours(families):
    assert len(set(colours(families))) == len(families)


def test_a_second_off_policy_learner_does_not_take_the_colour_of_on_policy():
    first, second = colours(["off-policy", "off-policy"])
    assert first == VERMILION and second != BLUE


def test_a_users_label_stays_text_in_the_svg():
    drawing = titled("$x_1$ {a} <b>")[0].as_bytes("svg").decode()
    assert "$x_1$ {a} &lt;b&gt;" in re.findall(r">([^<]+)</text>", drawing)


def test_the_bytes_repeat_whatever_the_users_own_settings():
    plain = titled("A title")[0].as_bytes("svg")
    with mpl.rc_context({"font.size": 30, "svg.fonttype": "path"}):
        assert titled("A title")[0].as_bytes("svg") == plain


def test_a_far_value_does_not_hide_the_gap_between_near_ones():
    _, axes = titled("")
    fit(axes, "y", [-2, -2000], [-13])
    to_share = axes.transData + axes.transAxes.inverted()
    near, exact, far = to_share.transform([(0, -2), (0, -13), (0, -2000)])[:, 1]
    assert 0 < far < exact < near - 0.1 < 0.9


def test_a_band_leaves_a_gap_where_a_value_is_missing_and_keeps_the_axis_label():
    _, axes = titled("")
    axes.set_xlabel("Episodes")
    curve = pd.DataFrame({"centre": [1, 2, np.inf, 4, 5], "low": 0, "high": 6})
    band(axes, range(5), curve, BLUE)
    name_line(axes, "Its name")
    np.testing.assert_equal([line.get_ydata() for line in axes.lines], [[1, 2, np.nan, 4, 5]])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Episodes", "")
    assert [(text.xy, text.get_color()) for text in axes.texts] == [((4, 5), BLUE)]


@pytest.mark.skipif(not find_cjk_font(), reason="needs a CJK font")
def test_each_chinese_label_gets_a_font_of_normal_weight_that_has_it():
    for label in "家店":
        with styled_for(label):
            family = mpl.rcParams["font.family"][1]
        file = font_manager.findfont(font_manager.FontProperties(family=[family]))
        font = font_manager.get_font(file)
        assert font.get_char_index(ord(label))
        assert font.get_sfnt_table("OS/2")["usWeightClass"] == 400
