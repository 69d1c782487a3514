"""The concepts that a statement's own arithmetic adds to those that its tags and labels give, or takes away."""

import re
from collections import Counter
from collections.abc import Sequence

from findsum.facts.borrowings import verdict_on
from findsum.facts.concepts import CONCEPTS, label_pattern, title_pattern
from findsum.facts.primary import PrimaryStatement
from findsum.facts.rows import Row
from findsum.facts.share_classes import settle_classes
from findsum.facts.signs import signs_of
from findsum.facts.spending import settle_spending
from findsum.facts.tags import concepts_of, is_one_kind, members_of, tag_of
from findsum.facts.top_line import is_earned_from_sales, revenue_rows, rows_by_business
from findsum.facts.untagged_notes import depreciation_rows
from findsum.facts.values import Value, step_of
from findsum.language.labels import tidy

_OF_A_BANK = ("noninterest_income", "noninterest_expense", "provision_for_credit_losses")
_OF_ONE_BUSINESS = ("revenue", "cost_of_revenue", "gross_profit", "operating_income")
_OF_A_SELLER = ("cost_of_revenue", "gross_profit", "research_and_development", "operating_income")


def complete(statement: PrimaryStatement) -> None:
    _add_by_label(statement)
    _drop_banks_lines(statement)
    _add_only_members(statement)
    settle_classes(statement)
    _settle_discontinued(statement)
    add_implied(statement)
    _take_parents_share(statement)
    _add_total_assets(statement)
    _add_revenue(statement)
    _add_diluted(statement)
    _add_cost_of_revenue(statement)
    _add_only_depreciation(statement)
    _add_only_long_term_debt(statement)
    _drop_parts_of_revenue(statement)
    _drop_parts_of_costs(statement)
    _drop_parts_of_tax(statement)
    _add_only_revenue(statement)
    _drop_lines_of_one_business(statement)
    if statement.kind == "cash_flow":
        settle_spending(statement)


def _add_by_label(statement: PrimaryStatement) -> None:
    """In a cash flow statement, which has no parts and totals of one name, a label also overrules the model."""
    for concept in (
        one for one in CONCEPTS.values() if one.printed_as and one.tags and one.statement == statement.kind
    ):
        own = statement.concepts.get(concept)
        if own is None or (statement.kind == "cash_flow" and not tag_of(own)):
            pattern = re.compile(concept.printed_as or "", re.I)
            rows = [row for row in statement.rows if row.unit == concept.unit and pattern.match(tidy(row.label))]
            if len(rows) == 1 and not members_of(rows[0]) and not concepts_of(rows[0]):
                statement.concepts[concept] = rows[0]


def _drop_banks_lines(statement: PrimaryStatement) -> None:
    """A bank's statement opens with its net interest income. Other companies give that tag to their net interest."""
    found = {concept.id: row for concept, row in statement.concepts.items()}
    interest = found.get("net_interest_income")
    named = interest and re.match(r"(?i)(?:total )?net (?:interest|financ)(?! expense)", interest.label)
    above = statement.rows[: statement.rows.index(interest)] if interest else []
    sells = any(found.get(name) in above for name in _OF_A_SELLER)
    lends = not found.keys().isdisjoint(_OF_A_BANK) or any(re.search(r"(?i)loans|deposits", one.label) for one in above)
    if statement.kind == "income" and (sells or not (named and lends)):
        statement.concepts = {concept: row for concept, row in statement.concepts.items() if not concept.banks_only}


def _add_only_members(statement: PrimaryStatement) -> None:
    """A line that is tagged with a product or a segment is the company's if the statement has no other such line."""
    tagged = Counter(concept for row in statement.rows for concept in concepts_of(row))
    kinds = {members_of(row) for row in statement.rows if row.unit == "money" and is_one_kind(members_of(row))}
    added = {at for addends in statement.sums.values() for _, at in addends if len(kinds) == 1}
    for row in (statement.rows[at] for at in sorted(added) if is_one_kind(members_of(statement.rows[at]))):
        for concept in concepts_of(row):
            if tagged[concept] == 1 and concept.statement == statement.kind and concept.id != "revenue":
                statement.concepts.setdefault(concept, row)


def _add_only_revenue(statement: PrimaryStatement) -> None:
    """The one row that the costs are taken from is revenue. One of several such rows is only a part of it."""
    revenue = CONCEPTS["revenue"]
    if statement.kind != "income" or CONCEPTS["net_interest_income"] in statement.concepts:
        return
    rows = revenue_rows(statement) or []
    if len(rows) == 1 and revenue not in statement.concepts and is_earned_from_sales(rows):
        statement.concepts[revenue] = rows[0]
    elif statement.concepts.get(revenue) in rows and sum(is_earned_from_sales([row]) for row in rows) > 1:
        del statement.concepts[revenue]


def _drop_lines_of_one_business(statement: PrimaryStatement) -> None:
    """A builder with a mortgage arm prints each under a heading of its own. Neither's line is the company's."""
    rows = rows_by_business(statement) if statement.kind != "cash_flow" else []
    labels = Counter(row.label for row in rows)
    for concept, row in list(statement.concepts.items()):
        if row in rows and not tag_of(row) and (labels[row.label] > 1 or concept.id in _OF_ONE_BUSINESS):
            del statement.concepts[concept]


def _settle_discontinued(statement: PrimaryStatement) -> None:
    """Discontinued operations are what lies between continuing operations and net income."""
    found = {concept.id: row for concept, row in statement.concepts.items()}
    continuing, part = found.get("income_from_continuing_operations"), found.get("discontinued_operations")
    whole = found.get("net_income_including_noncontrolling") or found.get("net_income")
    if continuing and not (whole or part) and re.match(r"(?i)net (?!.*continu)", continuing.label):
        statement.concepts[CONCEPTS["net_income"]] = statement.concepts.pop(
            CONCEPTS["income_from_continuing_operations"]
        )
    elif continuing and whole and part:
        gap = Value(abs((whole.first.value or 0) - (continuing.first.value or 0)), 3 * step_of(whole.first), ())
        between = statement.rows[statement.rows.index(continuing) + 1 : statement.rows.index(whole)]
        if not part.value(part.period).agrees_with(gap) and (
            same := [one for one in between if one.value(one.period).agrees_with(gap)]
        ):
            statement.concepts[CONCEPTS["discontinued_operations"]] = same[-1]


def _add_diluted(statement: PrimaryStatement) -> None:
    """A row of "basic and diluted" earnings per share is often tagged as basic alone."""
    basic = statement.concepts.get(CONCEPTS["eps_basic"])
    if basic and re.search(r"(?i)basic (?:and|&) (?:fully )?diluted", basic.first.row_name):
        statement.concepts.setdefault(CONCEPTS["eps_diluted"], basic)


def _add_cost_of_revenue(statement: PrimaryStatement) -> None:
    """The one row that is taken from revenue to give gross profit is its cost."""
    revenue, profit = (statement.concepts.get(CONCEPTS[name]) for name in ("revenue", "gross_profit"))
    addends = [statement.rows[at] for _, at in statement.sums.get(statement.rows.index(profit), ())] if profit else []
    if len(addends) == 2 and addends[0] is revenue and not members_of(addends[1]):
        statement.concepts.setdefault(CONCEPTS["cost_of_revenue"], addends[1])


def _add_only_depreciation(statement: PrimaryStatement) -> None:
    """Depreciation is all of depreciation and amortization where no other row writes off a lasting asset."""
    rows = depreciation_rows(statement) if statement.kind == "cash_flow" else []
    if len(rows) == 1 and rows[0].label.lower().startswith("depreciation") and "impair" not in rows[0].label:
        statement.concepts.setdefault(CONCEPTS["depreciation_and_amortization"], rows[0])


def _add_only_long_term_debt(statement: PrimaryStatement) -> None:
    """The one row of borrowings below the current liabilities is the long-term debt, whatever its name."""
    current = statement.concepts.get(CONCEPTS["current_liabilities"])
    below = statement.rows[statement.rows.index(current) + 1 :] if current else []
    rows = [row for row in below if verdict_on(row) in ("debt", "unsure")]
    if len(rows) == 1 and verdict_on(rows[0]) == "debt" and not tag_of(rows[0]) and (rows[0].first.value or 0) > 0:
        statement.concepts.setdefault(CONCEPTS["long_term_debt"], rows[0])


def add_implied(statement: PrimaryStatement) -> None:
    """With no noncontrolling interest, all of net income and of equity is the parent's."""
    found = {concept.id: row for concept, row in statement.concepts.items()}
    has_minority = any(title_pattern("minority_rows").search(row.label) and row.first.value for row in statement.rows)
    for concept in (one for one in CONCEPTS.values() if one.alone in found and one.alone):
        whole = found[concept.alone or ""]
        if (
            concept.id not in found
            and not has_minority
            and not (concept.unless in found and found[concept.unless or ""].first.value)
        ):
            statement.concepts[concept] = found[concept.id] = whole
        elif concept.id not in found and (own := _less(whole, found.get(concept.unless or ""), statement.rows)):
            statement.concepts[concept] = own
        if found.get(concept.id) is whole:
            del statement.concepts[CONCEPTS[concept.alone or ""]]


def _add_revenue(statement: PrimaryStatement) -> None:
    """A total with no label is revenue if it is the income statement's first, and adds up rows of revenue."""
    at, addends = next(iter(statement.sums.items()), (0, []))
    if statement.kind == "income" and addends and addends[0][1] == 0 and not statement.rows[at].label:
        names = " ".join(statement.rows[one].first.row_name for _, one in addends).lower()
        if (
            all(sign > 0 for sign, _ in addends)
            and re.search("revenue|sales", names)
            and not re.search("cost|expense", names)
        ):
            statement.concepts.setdefault(CONCEPTS["revenue"], statement.rows[at])


def _add_total_assets(statement: PrimaryStatement) -> None:
    """A total with no label is total assets if the liabilities and equity under it come to the same."""
    found = {concept.id: row for concept, row in statement.concepts.items()}
    equity = found.get("equity_including_noncontrolling") or found.get("equity")
    claims = (
        [found["liabilities_and_equity"]]
        if "liabilities_and_equity" in found
        else [found.get("total_liabilities"), equity]
    )
    if "total_assets" not in found and claims[0] and all(claims):
        amount, above = (
            sum(row.first.value or 0 for row in claims if row),
            statement.rows[: statement.rows.index(claims[0])],
        )
        if same := [row for row in above if amount and row.first.value == amount and not members_of(row)]:
            statement.concepts[CONCEPTS["total_assets"]] = same[-1]


def _take_parents_share(statement: PrimaryStatement) -> None:
    """A net income that the next rows divide up is not yet the parent's. Where its tag says that it is, no row is."""
    net_income, rows = CONCEPTS["net_income"], statement.rows
    if whole := statement.concepts.get(net_income):
        below = rows[rows.index(whole) + 1 : rows.index(whole) + 3]
        minority = next(
            (row for row in below if title_pattern("minority_rows").search(row.label) and row.first.value), None
        )
        if (own := _less(whole, minority, rows)) and rows.index(own) > rows.index(whole) and not _is_tagged_so(whole):
            statement.concepts |= {net_income: own, CONCEPTS[net_income.alone or ""]: whole}
            if minority and tag_of(whole) and net_income not in concepts_of(own):
                statement.concepts[CONCEPTS[net_income.unless or ""]] = minority
                del statement.concepts[net_income]


def _is_tagged_so(row: Row) -> bool:
    """Whether its label bears out a tag of the parent's net income."""
    return tag_of(row) is not None and "attributable" in row.label.lower()


def _less(whole: Row, minority: Row | None, rows: Sequence[Row]) -> Row | None:
    """The row that prints the whole less the noncontrolling interests' share."""
    if not minority or members_of(minority):
        return None
    total, share = whole.value(whole.period), minority.value(minority.period)
    wanted = (total.amount - share.amount, total.amount + share.amount)
    near = rows[max(0, rows.index(minority) - 1) : rows.index(minority) + 2]
    fitting = (row for row in near if row not in (whole, minority) and not members_of(row))
    return next(
        (row for row in fitting if any(abs((row.first.value or 0) - one) <= total.step for one in wanted)), None
    )


def _drop_parts_of_revenue(statement: PrimaryStatement) -> None:
    """The tags of revenue are also given to a small part of it, such as a bank's fees, and to gross sales."""
    revenue = statement.concepts.get(CONCEPTS["revenue"])
    parts = ("net_interest_income", "noninterest_income", "premiums_earned", "rental_income")
    rows = (statement.concepts.get(CONCEPTS[name]) for name in parts)
    profit = statement.concepts.get(CONCEPTS["gross_profit"])
    if revenue and profit and not tag_of(revenue) and statement.rows.index(profit) < statement.rows.index(revenue):
        del statement.concepts[CONCEPTS["revenue"]]  # It is that of a second business.
    elif revenue and any(row and (row.first.value or 0) > 1.1 * abs(revenue.first.value or 0) for row in rows):
        del statement.concepts[CONCEPTS["revenue"]]
    elif revenue:
        at = statement.rows.index(revenue)
        for total in (statement.rows[one] for one, addends in statement.sums.items() if (1, at) in addends):
            size, part = total.first.value or 0, revenue.first.value or 0
            is_net = 0 < size < part and "net" in total.label.lower() and "net" not in revenue.label.lower()
            if label_pattern("revenue").match(tidy(total.label)) and (is_net or size > 1.1 * part):
                statement.concepts[CONCEPTS["revenue"]] = total


def _drop_parts_of_costs(statement: PrimaryStatement) -> None:
    """One of several costs of revenue, with no total under them, is not the cost of revenue."""
    if row := statement.concepts.get(CONCEPTS["cost_of_revenue"]):
        others = (one for one in statement.rows if one is not row and one.unit == "money" and not members_of(one))
        several = any(label_pattern("cost_of_revenue").match(one.label) and one.first.value for one in others)
        if several and statement.rows.index(row) not in statement.sums and not row.label.lower().startswith("total"):
            del statement.concepts[CONCEPTS["cost_of_revenue"]]


def _drop_parts_of_tax(statement: PrimaryStatement) -> None:
    """Current tax, beside deferred tax and with no total, is not the income tax."""
    own, concept = statement.concepts.get(CONCEPTS["income_tax"]), CONCEPTS["income_tax"]
    if own and re.search(r"(?i)current|deferred", own.label) and statement.rows.index(own) not in statement.sums:
        at = statement.rows.index(own)
        parts = [
            row for row in statement.rows[max(0, at - 1) : at + 2] if re.search(r"(?i)current|deferred", row.label)
        ]
        if any(cell.value for row in parts if row is not own for cell in row.cells.values()):
            del statement.concepts[concept]
            statement.summed[concept] = parts


def add_opening_line(income: PrimaryStatement, opening: Row) -> None:
    """A cash flow statement opens with net income, whatever the income statement calls it."""
    net_income, value = CONCEPTS["net_income"], opening.current
    known = {one.id for one in income.concepts} & {"net_income", net_income.alone, net_income.unless}
    named = re.search(r"(?i)loss|income|earnings|profit", opening.label) and not re.search(
        r"(?i)continu|before", opening.label
    )
    if (
        value
        and named
        and not known
        and not any(title_pattern("minority_rows").search(row.label) for row in income.rows)
    ):
        same = [row for row in income.rows if not members_of(row) and row.value(row.period).agrees_with(value)]
        if same and value.amount:
            income.concepts[net_income] = same[-1]
            income.signs = signs_of(income.concepts, income.rows)
