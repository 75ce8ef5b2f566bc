"""The short passages here were written for these tests."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.accuracy import score_correlations
from extractors.ocr.quality import detect_language, score_text
from tests.support import environment

PASSAGES = {
    "en": "The members of the council met on Monday, and they agreed that the old bridge over the river "
    "should be repaired before the winter, as it is the only way into the town.",
    "fr": "Les membres du conseil se sont réunis lundi, et ils ont décidé qu'il fallait réparer le vieux "
    "pont avant l'hiver, car c'est le seul chemin qui mène à la ville.",
    "de": "Die Mitglieder des Rates trafen sich am Montag und beschlossen, daß die alte Brücke über den "
    "Fluß vor dem Winter repariert werden soll, weil sie der einzige Weg in die Stadt ist.",
    "es": "Los miembros del consejo se reunieron el lunes y acordaron que el viejo puente sobre el río debe "
    "ser reparado antes del invierno, porque es la única entrada a la ciudad.",
    "bg": "Членовете на съвета се събраха в понеделник и решиха, че старият мост над реката трябва да бъде "
    "поправен преди зимата, защото това е единственият път към града.",
}
ENGLISH = PASSAGES["en"]


@pytest.mark.parametrize("language", PASSAGES)
def test_clean_text_scores_high_in_its_own_language(language):
    assert detect_language(PASSAGES[language]) == language
    assert score_text(PASSAGES[language]) > 0.95


def test_the_score_falls_with_each_kind_of_misreading():
    text, scores = ENGLISH, [score_text(ENGLISH)]
    for right, wrong in [("council", "councii"), ("bridge", "br1dge"), ("river", "ri^er"), ("the", "tbe")]:
        text = text.replace(right, wrong)
        scores.append(score_text(text))
    assert scores == sorted(set(scores), reverse=True)


@pytest.mark.parametrize(
    "variant",
    [ENGLISH.upper(), ENGLISH.replace("repaired", "re-\npaired"), f"{ENGLISH} . . . . 502 U.S. 1, 3 (1991)"],
)
def test_typography_is_no_error(variant):
    assert score_text(variant) > 0.98


@pytest.mark.parametrize("shift", [1, 3, -29, 0xE000])
def test_what_a_wrong_font_map_gives_scores_low(shift):
    garbage = "".join(chr(ord(each) + shift) if each.isalpha() else each for each in ENGLISH)
    assert score_text(garbage) < 0.3
    assert detect_language(garbage) is None


@pytest.mark.parametrize(
    "text",
    [
        "Too few words here.",
        " ".join(map(str, range(1900, 2000))),
        "Wajumbe wa baraza walikutana Jumatatu na wakakubaliana kwamba daraja la zamani juu ya mto "
        "lirekebishwe kabla ya msimu wa mvua kwa sababu ndiyo njia pekee ya kuingia mjini.",
        "의회 의원들은 월요일에 만나 겨울이 오기 전에 강 위의 오래된 다리를 수리해야 한다는 데 동의했다",
    ],
    ids=["short", "figures", "Swahili", "Korean"],
)
def test_no_score_where_no_list_fits(text):
    assert (score_text(text), detect_language(text)) == (None, None)


@given(st.lists(st.text(max_size=8) | st.sampled_from(ENGLISH.split()), min_size=8, max_size=40))
def test_any_text_has_a_score_in_range_or_none(words):
    assert 0 <= (score_text(" ".join(words)) or 0) <= 1


def test_the_score_tracks_the_true_error_rate(data):
    figures = {figure.name: figure for figure in score_correlations(data)}
    assert len(figures) == 3
    assert [name for name, figure in figures.items() if not figure.holds] == []


def test_the_cache_may_be_raced_for_cut_short_or_missing(tmp_path):
    def start(cache):
        program = f"from extractors.ocr.quality import score_text; print(score_text({PASSAGES['bg']!r}))"
        env = environment(XDG_CACHE_HOME=str(cache))
        return subprocess.Popen([sys.executable, "-c", program], env=env, stdout=subprocess.PIPE)

    scores = [process.communicate()[0] for process in [start(tmp_path), start(tmp_path)]]
    (compiled,) = tmp_path.glob("harvester/*/bg*")
    os.truncate(compiled, 1000)
    scores += [start(cache).communicate()[0] for cache in (tmp_path, compiled / "no folder")]
    assert set(map(float, scores)) == {score_text(PASSAGES["bg"])}
    assert compiled.stat().st_size > 1000


def test_a_long_text_is_not_kept_once_it_is_scored():
    text = "The keeper lit the lamp at dusk. " * 10_000
    references = sys.getrefcount(text)
    assert score_text(text) > 0.9
    assert sys.getrefcount(text) == references
