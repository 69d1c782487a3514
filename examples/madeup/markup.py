"""The awkward HTML of three kinds of filing agent."""

from .companies import YEAR


class Page:
    def __init__(self, company):
        self.company, self.house, self.number = company, company.house, 1

    def text(self, words):
        if self.house == "legacy":
            return f'<P><FONT size="2">&nbsp;&nbsp;&nbsp;{words}\n'  # Neither tag is ever closed.
        return f'<div style="margin-top:6pt"><span style="font-size:10pt">{words}</span></div>\n'

    def heading(self, words):
        if self.house == "legacy":
            return f'<P><FONT size="2"><B>{words.upper()}</B></FONT></P>\n'
        bold = '<span style="font-size:10pt;font-weight:700">'
        return f"<div>{bold}{words[:5]}</span>{bold}{words[5:].replace(' ', '&#160;', 1)}</span></div>\n"

    def topic(self, name, words):
        if self.house == "inline":
            return f'<div><span style="font-size:10pt;font-style:italic">{name}</span></div>\n{self.text(words)}'
        return self.text(f"<i>{name}.</i> {words}")

    def item(self, number, title):
        anchor = f'<a name="item{number}"></a>'
        if self.house == "legacy":
            return f"{anchor}<TABLE><TR><TD><B>Item No. {number}.</B></TD><TD><B>{title}</B></TD></TR></TABLE>\n"
        return anchor + self.heading(f"Item {number}. {title}")

    def bullet(self, words):
        return f'<table><tr><td>&#160;</td><td>&#8226;</td><td style="font-size:10pt">{words}</td></tr></table>\n'

    def turn(self):
        self.number += 1
        footer = f'<div style="text-align:center">{self.company.name} | {YEAR} Form 10-K | {self.number - 1}</div>'
        return f'{footer}<hr style="page-break-after:always"><div><a href="#contents">Table of Contents</a></div>\n'

    def table(self, period, rows):
        """A row is a group's label, or a label with its key in the accounts and its depth."""
        years = (YEAR, YEAR - 1)
        head = f'<tr><td></td><td colspan="6" style="text-align:center"><b>{period}</b></td></tr><tr><td></td>'
        head += "".join(f'<td colspan="3" style="text-align:center"><b>{year}</b></td>' for year in years) + "</tr>\n"
        body, first = "", True
        for row in rows:
            if isinstance(row, str):
                body += f'<tr><td colspan="7">{row}</td></tr>\n'
                continue
            label, key, depth = row
            cells = "".join(self._amount(key, year, first or key == "eps") for year in years)
            body += f'<tr><td style="padding-left:{12 * depth}pt">{label}</td>{cells}</tr>\n'
            first = False
        return f'<table style="font-size:10pt">{head}{body}</table>\n'

    def _amount(self, key, year, with_sign):
        accounts = self.company.accounts(year)
        value = accounts["net"] / accounts["shares"] if key == "eps" else accounts[key]
        digits = f"{abs(value):.2f}" if key == "eps" else f"{abs(value):,}" if value else "&#8212;"
        if self.house == "inline" and value:
            unit, scale = {"eps": ("perShare", 0), "shares": ("shares", 3)}.get(key, ("usd", 3))
            digits = f'<ix:nonFraction contextRef="y{year}" unitRef="{unit}" scale="{scale}">{digits}</ix:nonFraction>'
        return f"<td>{'$' * with_sign}</td><td align=right>{'(' * (value < 0)}{digits}</td><td>{')' * (value < 0)}</td>"

    def hidden_xbrl(self):
        facts = {"EntityRegistrantName": self.company.name, "EntityCentralIndexKey": self.company.cik}
        facts |= {"DocumentType": "10-K", "DocumentFiscalYearFocus": YEAR}
        hidden = "".join(
            f'<ix:nonNumeric contextRef="y{YEAR}" name="dei:{name}">{value}</ix:nonNumeric>'
            for name, value in facts.items()
        )
        contexts = "".join(
            f'<xbrli:context id="y{year}"><xbrli:period><xbrli:endDate>{year}-12-31</xbrli:endDate>'
            "</xbrli:period></xbrli:context>"
            for year in (YEAR, YEAR - 1)
        )
        measures = {"usd": ["iso4217:USD"], "shares": ["xbrli:shares"], "perShare": ["iso4217:USD", "xbrli:shares"]}
        units = "".join(
            f'<xbrli:unit id="{name}">{"".join(f"<xbrli:measure>{one}</xbrli:measure>" for one in parts)}</xbrli:unit>'
            for name, parts in measures.items()
        )
        return (
            f'<div style="display:none"><ix:header><ix:hidden>{hidden}</ix:hidden><ix:resources>'
            f"{contexts}{units}</ix:resources></ix:header></div>\n"
        )
