"""Currencies, by their ISO codes, signs and names."""

import re

DEFAULT_CURRENCY = "USD"
UNKNOWN_CURRENCY = "XXX"  # ISO's code for none. It marks one that a filing states, but that we cannot name.

# Each code's sign, and then the other ways in which filings print or name it.
_CURRENCIES = {
    "USD": ("$", r"U\.?S\.? ?(?:\$|dollars?)|United States dollars?"),
    "CAD": ("C$", r"C(?:A|AD|AN|DN)\.? ?\$|Canadian (?:dollars?|\$)"),
    "AUD": ("A$", r"AU\$|Australian dollars?"),
    "NZD": ("NZ$", r"New Zealand dollars?"),
    "HKD": ("HK$", r"(?:Hong Kong|HK) dollars?"),
    "TWD": ("NT$", r"(?:Taiwan|NT) dollars?"),
    "SGD": ("S$", r"Singapore dollars?"),
    "MXN": ("MX$", r"Mexican pesos?"),
    "BRL": ("R$", r"reais|Brazilian reals?"),
    "EUR": ("€", r"euros?\b"),
    "GBP": ("£", r"sterling\b|British pounds?"),
    "JPY": ("¥", r"yen\b"),
    "CNY": ("RMB", r"renminbi|yuan\b"),
    "CHF": ("CHF", r"Swiss francs?"),
    "ILS": ("₪", r"NIS\b|she[kq]els?"),
    "INR": ("₹", r"Indian rupees?"),
    "KRW": ("₩", r"Korean won"),
    "MYR": ("MYR ", r"ringgits?"),
    "THB": ("THB ", r"baht"),
    "SEK": ("SEK ", r"Swedish kron(?:a|or)"),
    "NOK": ("NOK ", r"Norwegian kroner?"),
    "DKK": ("DKK ", r"Danish kroner?"),
    "PLN": ("PLN ", r"zlotys?"),
    "ZAR": ("ZAR ", r"South African rands?"),
}
_NAMED = re.compile(
    r"(?<![A-Za-z])(?:[kKmMT](?=[€£]|[A-Z]{{3}}\b))?(?:{})".format(  # "k€" and "TEUR" have their scale first.
        "|".join(
            rf"(?P<{code}>{'' if sign == '$' else re.escape(sign) + '|'}{code}\b|(?i:{names}))"
            for code, (sign, names) in _CURRENCIES.items()
        )
    )
)
# Several countries share each of these names, or few filers use them.
_OTHER_NAMES = (
    r"(?i)\b(?:pesos?|rupees?|Rs|rupiahs?|francs?|kron[aeo]r?|korunas?|dinars?|dirhams?|riy?als?|ro?ubles?|lir[ae]|won"
    r"|rand|dong|naira|forints?|shillings?|soles|tenge|hryvnias?|guilders?|deutsche? ?marks?|pesetas?)\b"
)


def names_money(text: str) -> bool:
    """Whether the text names a currency, even one whose code cannot be told."""
    return bool(_NAMED.search(text) or re.search(_OTHER_NAMES, text))


def currency_in(text: str) -> str | None:
    """The code of the first currency that the text names. A bare "$" names none."""
    named = _NAMED.search(text)
    return named.lastgroup if named else None


def sign_of(currency: str | None) -> str:
    """What stands before an amount: "$", "€", or the code and a space. Nothing for the unknown currency."""
    code = currency or DEFAULT_CURRENCY
    return _CURRENCIES[code][0] if code in _CURRENCIES else "" if code == UNKNOWN_CURRENCY else f"{code} "
