from datetime import date

import pytest
from jinja2 import UndefinedError
from markupsafe import Markup

from sota_tracker.publish.escaping import escape_html, escape_markdown
from sota_tracker.publish.site.templating import create_environment


def render_template(source, **data):
    return create_environment(escape_html).from_string(source).render(data)


@pytest.mark.parametrize(
    "source",
    [
        "{{ a }}",
        "{{ '<' }}",
        "{{ {'b': a}.b }}",
        "{{ a|safe|string|list|first }}",
        "{% macro m(b) %}{{ b }}{% endmacro %}{{ m(a)|safe }}",
        "{% for b in [a] if b.strip() %}{{ b }}{% endfor %}",
    ],
)
def test_printed_text_is_escaped_once(source):
    assert render_template(source, a="<") == "&lt;"


def test_equal_values_of_other_types_print_as_themselves():
    values = [Markup("<"), "<", ["<"], 1, 1.0, True, date(2020, 1, 2)]
    assert render_template("{% for v in values %}{{ v }} {% endfor %}", values=values) == (
        "< &lt; [&#x27;&lt;&#x27;] 1 1.0 True 2020-01-02 "
    )


def test_templates_own_text_is_left_alone():
    assert render_template("{a} '\"\\n {{ a }}}", a="{a}") == "{a} '\"\\n {a}}"


def test_missing_value_is_an_error():
    with pytest.raises(UndefinedError):
        render_template("{{ a }}")
    with pytest.raises(UndefinedError):
        render_template("{{ a.b }}", a={})


def test_markdown_environment_escapes_markdown_and_not_html():
    template = create_environment(escape_markdown).from_string("{{ a }}")
    assert template.render(a="*a* | 'b'") == r"\*a\* \| 'b'"
