"""ConExp's XML format for contexts (``.cex``)."""

from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from meetlab.common.bits import positions
from meetlab.common.names import kept_apart, plural
from meetlab.fca import Context

from ..files import File


def parse(file: File) -> Context:
    """Read the one context of a file, and none of its drawings."""
    text = file.text
    if "<!DOCTYPE" in text:
        raise file.error("a ConExp file has no DOCTYPE")
    try:
        contexts = fromstring(text.strip()).findall("Contexts/Context")
    except ParseError as error:
        raise file.error("this is not valid XML", line=error.position[0]) from None
    if len(contexts) != 1:
        raise file.error(f"it holds {plural(len(contexts), 'context')}; save one by itself")
    columns, rows = (contexts[0].findall(path) for path in ("Attributes/*", "Objects/*"))
    attributes, objects = _names(columns), _names(rows)
    named = {one.get("Identifier"): name for one, name in zip(columns, attributes, strict=True)}
    intents = [[x.get("AttributeIdentifier") for x in row.iter("HasAttribute")] for row in rows]
    if len(named) < len(columns) or not named.keys() >= set().union(*intents):
        raise file.error("an attribute's identifier is repeated or unknown")
    table = zip(objects, intents, strict=True)
    return Context({name: [named[key] for key in keys] for name, keys in table}, attributes)


def _names(elements: list[Element]) -> tuple[str, ...]:
    return kept_apart([element.findtext("Name", "").strip() for element in elements])


def write(objects: list[str], attributes: list[str], context: Context) -> str:
    """Return the file's text."""
    system = Element("ConceptualSystem")
    SubElement(system, "Version", MajorNumber="1", MinorNumber="0")
    table = SubElement(SubElement(system, "Contexts"), "Context", Identifier="0", Type="Binary")
    across, down = SubElement(table, "Attributes"), SubElement(table, "Objects")
    for position, name in enumerate(attributes):
        SubElement(SubElement(across, "Attribute", Identifier=str(position)), "Name").text = name
    for name, row in zip(objects, context.rows, strict=True):
        element = SubElement(down, "Object")
        SubElement(element, "Name").text = name
        intent = SubElement(element, "Intent")
        for position in positions(row):
            SubElement(intent, "HasAttribute", AttributeIdentifier=str(position))
    SubElement(system, "RecalculationPolicy", Value="Clear")
    SubElement(system, "Lattices")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(system, "unicode")}\n'
