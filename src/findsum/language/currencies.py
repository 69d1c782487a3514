"""Currencies, by their ISO codes, signs and names."""

import re

DEFAULT_CURRENCY = "USD"

# Each code's sign, and then the other ways in which filings print or name it.
_CURRENCIES = {
    "USD": ("$", r"U\.?S\.? ?(?:\$|dollars)|United States dollars"),
    "CAD": ("C$", r"C(?:A|DN) ?\$|Canadian dollars"),
    "AUD": ("A$", r"AU\$|Australian dollars"),
    "HKD": ("HK$", r"Hong Kong dollars"),
    "TWD": ("NT$", r"Taiwan dollars"),
    "SGD": ("S$", r"Singapore dollars"),
    "BRL": ("R$", r"reais"),
    "EUR": ("€", r"euros"),
    "GBP": ("£", r"pounds sterling"),
    "JPY": ("¥", r"Japanese yen"),
    "CNY": ("RMB", r"renminbi"),
    "CHF": ("CHF", r"Swiss francs"),
}
_NAMED = re.compile(
    "|".join(
        rf"(?P<{code}>(?<![A-Za-z])(?:{'' if sign == '$' else re.escape(sign) + '|'}{code}\b|(?i:{names})))"
        for code, (sign, names) in _CURRENCIES.items()
    )
)


def currency_in(text: str) -> str | None:
    """The code of the first currency that the text names. A bare "$" names none."""
    named = _NAMED.search(text)
    return named.lastgroup if named else None


def sign_of(currency: str | None) -> str:
    """What stands before an amount: "$", "€", or the code and a space."""
    code = currency or DEFAULT_CURRENCY
    return _CURRENCIES[code][0] if code in _CURRENCIES else f"{code} "
