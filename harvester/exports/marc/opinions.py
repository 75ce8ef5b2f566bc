"""The record of an opinion of the Supreme Court."""

import pymarc

from harvester.derived.cases.store.lookup import HeldCase
from harvester.exports.marc.draft import Draft


def opinion_record(held: HeldCase) -> pymarc.Record:
    case = held.case
    decided = case.decided or None
    draft = Draft(f"case/{case.id}", date=decided, language="en", is_federal=True)
    draft.number(f"case/{case.id}")
    draft.add("110", "1 ", ("a", "United States."), ("b", "Supreme Court,"), ("e", "author."))
    draft.title(case.title)
    if case.caption and case.caption.casefold() != case.title.casefold():
        draft.add("246", "3 ", ("a", case.caption))
    draft.publication("[Washington, D.C.]", "[Supreme Court of the United States]", decided)
    draft.extent(case.last_page - case.first_page + 1)
    if case.docket:
        draft.note("500", f"No. {'; '.join([case.docket, *case.other_dockets])}")
    if case.court_below:
        draft.note("500", f"Court below: {case.court_below}")
    events = [f"{event} {day}" for event, day in (("Argued", case.argued), ("Decided", decided)) if day]
    if events:
        draft.note("518", ". ".join(events))
    if case.citation:
        draft.note("524", f"{case.title}, {case.citation}" + (f" ({decided[:4]})" if decided else ""))
        place = f"Vol. {case.volume}, pages {case.first_page}-{case.last_page}"
        draft.add("773", "0 ", ("t", "United States reports"), ("g", place))
        # A part of a larger whole.
        draft.record.leader.bibliographic_level = "a"
    draft.genre("Court decisions and opinions")
    draft.link(held.source_url and held.source_url + (f"#page={held.pdf_page}" if held.pdf_page else ""))
    return draft.record
