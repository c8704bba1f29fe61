"""The steps of a rule. Each takes a page and returns it edited."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from transform.core.dates import date_or_text
from transform.core.diagnostics import located, user_error
from transform.core.nodes import Value
from transform.core.yaml_nodes import Timestamp
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.mapping import cutting, python_edits
from transform.mapping.comments import lift_comments
from transform.mapping.declared import Declared
from transform.mapping.documents import Values, page_of
from transform.mapping.left_out import Cut
from transform.mapping.regions import fill_regions, find_regions
from transform.mapping.replacing import find_matches, replace_matches
from transform.mapping.step_context import StepContext
from transform.mapping.step_schema import (
    Fill,
    FrontMatter,
    Headings,
    LiftComments,
    Port,
    Python,
    Replace,
    Step,
)

# These steps add or compare text as the target will read it, so references are rewritten first.
AFTER_REFERENCES = frozenset({"template", "fill", "drop_existing"})


def run_step(step: Declared[Step], page: Page, context: StepContext) -> Page:
    name = step.value.name
    options = step.part(getattr(step.value, name))
    with step.located():
        return _STEPS[name](page, options, context)


def _headings(page: Page, step: Declared[Headings], context: StepContext) -> Page:
    return Page(page.head, markdown.shift_headings(page.body, step.value.shift))


def _front_matter(page: Page, step: Declared[FrontMatter], context: StepContext) -> Page:
    options = step.value
    values = context.values_with_page(page)
    dropped = set(options.drop)
    if "*" in dropped:
        dropped = set(values["meta"]) - set(options.rename)
    new_entries = _evaluate(options.set, values, context)
    with located(context.shown):
        if options.format in (None, page.syntax):
            return page.edited(new_entries, options.rename, dropped)

        from transform.formats.front_matter_conversion import converted  # it is slow to import

        source = values["file"].text if context.path else page.text
        if options.rename or dropped:
            page = page.edited(rename=options.rename, drop=dropped)
        return converted(page, str(options.format), new_entries, source)


def _evaluate(value: Value, values: Values, context: StepContext) -> Value:
    """Put the result of each template in a nested value in its place."""
    if isinstance(value, dict):
        return {key: _evaluate(inner, values, context) for key, inner in value.items()}
    if isinstance(value, list):
        return [_evaluate(inner, values, context) for inner in value]
    if isinstance(value, Timestamp):
        return date_or_text(value)
    if isinstance(value, str):
        return context.templates.typed(value, values, context.shown)
    return value


def _replace(page: Page, step: Declared[Replace], context: StepContext) -> Page:
    options = step.value
    if options.within and not markdown.is_markdown(context.format_path):
        cause = f'"in: {options.within}" is for Markdown, which {context.shown} is not'
        raise user_error(cause, 'give that file a rule of its own, without "in"')
    head, text = (page.head, page.body) if options.within else ("", page.text)

    matches = find_matches(options, text, context.regexes)
    context.record_search(step, f'"{options.old or options.pattern}"', found=bool(matches))
    if options.why:
        shift = len(head)
        spans = [(shift + match.start(), shift + match.end()) for match in matches]
        context.lines.note(page.text, [Cut(*span, options.why) for span in spans])
    values = {"body": page.body} | context.values
    render = partial(context.templates.replacements, options.new, values, source=context.shown)
    return page_of(context.format_path, head + replace_matches(options, text, matches, render))


def _template(page: Page, step: Declared[str], context: StepContext) -> Page:
    text = context.templates.document(step.value, context.values_with_page(page))
    rendered = page_of(context.values["to"], text)
    if not rendered.head:
        rendered = Page.split(text)  # YAML counts whatever the target is called
    return Page(rendered.head or page.head, rendered.body)


def _lift_comments(page: Page, step: Declared[LiftComments], context: StepContext) -> Page:
    with located(context.shown):
        return lift_comments(page, step.value.keep)


def _fill(page: Page, step: Declared[Fill], context: StepContext) -> Page:
    options = step.value
    regions = find_regions(page.body, options.region, options.placeholders)
    context.record_search(step, f'"<!-- {options.region} -->"', found=bool(regions))
    if not regions:
        return page
    content = context.templates.document(options.template, context.values_with_page(page))
    return Page(page.head, fill_regions(page.body, regions, options.region, content))


def _rename(page: Page, step: Declared[Sequence[str]], context: StepContext) -> Page:
    text = context.renames.apply(page.text, context.path, catalogs=step.value)
    return page_of(context.format_path, text)


def _python(page: Page, step: Declared[Python], context: StepContext) -> Page:
    options = step.value
    if context.move.to.endswith(".py"):
        python_edits.warn_of_location_use(page.text, context.shown, context.move, context.findings)
    text, replaced = python_edits.edit_module(page.text, context.shown, options, context.move)
    for old in (*options.expressions, *options.paths, *options.imports):
        context.record_search(step, f'"{old}"', found=old in replaced)
    return Page("", text)


def _port(page: Page, step: Declared[Port], context: StepContext) -> Page:
    """Leave the page as it is. Porting needs all modules at once, so `Porter` does it later."""
    return page


_STEPS: dict[str, Callable[[Page, Declared[Any], StepContext], Page]] = {
    "sections": cutting.keep_or_drop_sections,
    "drop_lines": cutting.drop_lines,
    "headings": _headings,
    "front_matter": _front_matter,
    "replace": _replace,
    "template": _template,
    "lift_comments": _lift_comments,
    "fill": _fill,
    "rename": _rename,
    "python": _python,
    "port": _port,
    "drop_existing": cutting.drop_existing,
}
