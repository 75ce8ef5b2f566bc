import json
import random

import pytest

from benchmarks.duplicates import EDITS
from extractors.text.comparing.resemblance import find_duplicates


def pairs(texts, least=0.8):
    return {each.place: each.original for each in find_duplicates(texts, texts.__getitem__, least)}


def words(first, stop):
    return " ".join(f"w{number}" for number in range(first, stop))


def test_edited_copies_of_real_articles_go_and_the_articles_stay(data):
    truths = json.loads((data / "articles/ground-truth.json").read_bytes())
    articles = [each["articleBody"] for each in truths.values()]
    copies = [edit(text) for edit in EDITS.values() for text in articles]
    found = pairs(articles + copies)
    assert len(found) >= 0.98 * len(copies)
    assert all(original == place % len(articles) for place, original in found.items())


@pytest.mark.parametrize("least", [0.3, 0.5, 0.8, 0.95])
def test_the_texts_decide_at_the_very_bound_and_not_an_estimate(least):
    texts = []
    for start in range(0, 20_000, 1000):
        # 200 runs, of which the second text has just enough, or one too few.
        enough = round(200 * least) - start // 1000 % 2
        texts += [words(start, start + 202), words(start, start + enough + 2)]
    assert pairs(texts, least) == {place + 1: place for place in range(0, 40, 4)}


def test_a_text_is_not_lost_to_one_that_is_itself_left_out():
    drifting = [words(start, start + 100) for start in (0, 8, 16)]
    assert pairs([*drifting, drifting[1].upper()]) == {1: 0, 3: 0}


def test_texts_that_share_their_menus_are_seldom_compared():
    texts = [f"{words(0, 50)} {words(start, start + 50)}" for start in range(100, 50_100, 50)]
    texts.append(f"Today {texts[0]}")
    asked = []
    found = find_duplicates(texts, lambda place: asked.append(place) or texts[place], 0.8)
    assert [(each.place, each.original) for each in found] == [(1000, 0)]
    assert len(asked) < 20


def test_scripts_without_spaces_and_texts_without_words():
    chinese = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x5E00), k=200)))
    assert pairs([chinese, f"北京{chinese[:100]}的{chinese[100:]}", "* * *", "---", "* *\n*"]) == {1: 0, 4: 2}
    assert pairs([]) == {}
