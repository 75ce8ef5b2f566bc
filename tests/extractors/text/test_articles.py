"""What belongs to an article, and what only stands near it."""

import pytest

from extractors.text.blocks import make_page
from extractors.text.markup import parse_html
from extractors.text.web.articles import find_article


def prose(*days):
    sentence = "On day {} the water in the harbour rose higher than anyone there had seen before. "
    return "".join(f"<p>{sentence.format(day) * 3}</p>" for day in days)


def text_of_article(body):
    source = f"<html><head><title>High water</title></head><body><h1>High water</h1>{body}</body></html>"
    blocks, _ = find_article(source, parse_html(source), "http://post.example/water")
    return make_page(blocks, layout=False).text


def days_in(text):
    return [int(line.split()[2]) for line in text.splitlines() if line.startswith("On day")]


@pytest.mark.parametrize(
    "part",
    ['<div class="article-body">{}</div>', '<div class="row"><div class="entry-content">{}</div></div>'],
)
def test_an_article_goes_on_after_an_advertisement(part):
    parts = (part.format(prose(*days)) for days in ((1, 2, 3, 4), (5, 6), (7,)))
    text = text_of_article("<aside>Advertisement</aside>".join(parts))
    assert days_in(text) == list(range(1, 8)) and "Advertisement" not in text


def test_the_next_article_on_the_page_is_no_part_of_it():
    story = '<article><div class="article-body">{}</div></article>'
    assert days_in(text_of_article(story.format(prose(1, 2, 3, 4)) + story.format(prose(9)))) == [1, 2, 3, 4]


def test_lists_are_kept_in_their_places():
    text = text_of_article(
        f"{prose(1, 2)}<ol><li>Dues rise.<li>Boats wait.</ol>{prose(3, 4)}<ul><li>Last.</ul>"
    )
    assert "before.\n\n1. Dues rise.\n2. Boats wait.\n\nOn day 3" in text and text.endswith("Last.")


def test_teasers_go_but_links_to_documents_and_every_cell_stay():
    text = text_of_article(
        f'<article>{prose(1, 2)}<p>Read more: <a href="/ferry">Ferry prices rise again</a></p>'
        '<p><a href="/report.pdf">The report of the engineer</a></p>'
        '<table><tr><td class="date">1 May</td><td>3.1</td></tr><tr><td>2 May</td><td>-</td></tr></table>'
        f'{prose(3, 4)}<div class="newsletter"><p>Get our best stories every morning.</p></div></article>'
    )
    assert "Ferry" not in text and "every morning" not in text
    assert "The report of the engineer" in text and "1 May\t3.1\n2 May\t-" in text
