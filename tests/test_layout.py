"""The code and the manual keep to what the manual says of them."""

import re

from rig.process import ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_a_module_uses_only_the_rows_below_it():
    table = (ROOT / "docs" / "architecture.md").read_text().partition("## Modules")[2]
    rows = re.findall(r"^\| (`.+?) \|", table.partition("\n## ")[0], re.M)
    row_of = {
        name: number for number, row in enumerate(rows) for name in re.findall(r"`(\w+)", row)
    }
    row_of["cli"] -= 1
    upward = set()
    for file in (ROOT / "src").rglob("*.rs"):
        own = file.relative_to(ROOT / "src").parts[0].removesuffix(".rs")
        if own not in ("lib", "main"):
            paths = " ".join(re.findall(r"\bcrate::(\w+|\{[^;]+)", file.read_text()))
            used = set(re.findall(r"\w+", paths)) & row_of.keys() - {own}
            upward |= {(own, name) for name in used if row_of[name] <= row_of[own]}
    assert upward == set()


def test_every_link_in_the_manual_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.is_file(), (page, path)
            if anchor:
                titles = re.findall(r"^#+ (.+)", target.read_text(), re.M)
                slugs = [
                    re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles
                ]
                assert anchor in slugs, (page, path, anchor)


def test_the_worked_example_is_real_code():
    example = (ROOT / "docs" / "architecture.md").read_text().partition("## Adding a tool")[2]
    quotes = re.findall(
        r"`((?:src|messages|tests|dev)/[\w/.]+)`[^`]*```\w+\n(.+?)```", example, re.S
    )
    assert len(quotes) == 6
    assert [path for path, code in quotes if code not in (ROOT / path).read_text()] == []


def test_only_the_state_machine_moves_an_action():
    writers, deciders = set(), set()
    for file in (ROOT / "src").rglob("*.rs"):
        text = file.read_text()
        changes = re.findall(r"UPDATE actions\s+SET(.+?)(?:WHERE|\")", text, re.S)
        if any(re.search(r"\bstate\b", columns) for columns in changes):
            writers.add(file.name)
        if re.search(r"\baction\.(stored_)?state(, [^)\n]+\))? = ", text):
            deciders.add(file.name)
        assert not re.search(r"(REPLACE INTO|DELETE FROM) actions\b", text), file
    assert writers == deciders == {"transition.rs"}


def test_no_toolset_imports_another():
    for folder in (ROOT / "src/tools").glob("*/"):
        text = "".join(file.read_text() for file in folder.rglob("*.rs"))
        used = set(re.findall(r"\bcrate::tools::(\w+)::", text))
        assert used <= {folder.name, "shared"}, folder.name


def test_no_two_files_of_a_folder_import_each_other():
    files = (ROOT / "src").rglob("*.rs")
    imports = {
        (file, file.with_stem(name))
        for file in files
        for name in re.findall(r"^use super::(\w+)::", file.read_text(), re.M)
    }
    assert {(a, b) for a, b in imports if (b, a) in imports} == set()


def test_the_compiler_checks_every_query_that_it_can():
    sources = {str(file.relative_to(ROOT)): file.read_text() for file in ROOT.glob("src/**/*.rs")}
    unchecked = r"sqlx::query(_as|_scalar)?(_unchecked!)?(::<.*>)?\(|QueryBuilder"
    assert {name for name, text in sources.items() if re.search(unchecked, text)} == {
        # Pragmas, and looking at a database before it is migrated.
        "src/db/mod.rs",
        "src/db/backup.rs",
        # Put together from pieces, for the sake of SQLite's planner.
        "src/audit/query.rs",
        "src/nudges/triggers.rs",
    }
    by_position = r"INTO \w+\s+(VALUES|SELECT)"
    assert [name for name, text in sources.items() if re.search(by_position, text)] == []


def test_a_template_takes_all_its_words_from_the_messages():
    names = {"pretix", "mcp", "default", "MCP_BEARER_TOKEN"}
    for file in (ROOT / "templates").iterdir():
        markup = re.sub(r"\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}", "", file.read_text(), flags=re.S)
        labels = re.findall(r'(?:title|alt|placeholder|label|announce)="([^"]*)"', markup)
        text = " ".join([re.sub(r"<[^>]*>|&\w+;", " ", markup), *labels])
        assert set(re.findall(r"[A-Za-z_]{2,}", text)) <= names, file.name
