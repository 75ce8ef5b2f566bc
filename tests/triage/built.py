"""Built theses and records."""

from pymarc import Field, Record, Subfield


def title_page(boilerplate):
    return (
        "A STUDY OF THINGS\n\nby\nAda Roe\n\nSubmitted in partial fulfillment of the requirements\n"
        f"for the degree of Doctor of Philosophy\n{boilerplate}\nErewhon University\n1970\n"
    )


def marc_field(written):
    """From `710 2#$aName$bUnit`."""
    head, *parts = written.split("$")
    return Field(head[:3], list(head[4:].replace("#", " ")), [Subfield(part[0], part[1:]) for part in parts])


def submission(main="", *, code=0, inside=""):
    """ProQuest's XML."""
    return (
        f'<?xml version="1.0"?><DISS_submission publishing_option="0" embargo_code="{code}">'
        f'<DISS_content><DISS_binary type="PDF">{main}</DISS_binary></DISS_content>{inside}</DISS_submission>'
    )


def marc_record(number, *more, author="Roe, Ada.", title="Salt & <pepper>.", department=None):
    def field(tag, **codes):
        return Field(tag, subfields=[Subfield(code, value) for code, value in codes.items() if value])

    fields = [
        Field("001", data=f"AAI{number}"),
        field("100", a=author),
        field("245", a=title),
        field("502", a="Thesis (Ph.D.)--Erewhon University, 1970."),
        field("710", a="Erewhon University.", b=department),
    ]
    return Record(fields=[*fields, *map(marc_field, more)], force_utf8=True)
