"""The signs, codes and names by which a text gives its currency."""

import re

# ISO 4217, with the withdrawn codes that older films' budgets carry. ALL, TOP and the like are
# English words too, so a code counts only in capitals.
_CODES = """
    AED AFA AFN ALL AMD ARS ATS AUD AZM AZN BAM BDT BEF BGL BGN BHD BND BOB BRL BTN BYN BYR CAD CHF
    CLP CNY COP CRC CUP CYP CZK DEM DKK DOP DZD EEK EGP ESP ETB EUR FIM FJD FRF GBP GEL GHC GHS GRD
    GTQ HKD HNL HRK HUF IDR IEP ILS INR IQD IRR ISK ITL JMD JOD JPY KES KGS KHR KPW KRW KWD KZT LBP
    LKR LTL LUF LVL MAD MDL MKD MMK MNT MOP MTL MUR MVR MXN MYR NGN NLG NOK NPR NZD OMR PAB PEN PHP
    PKR PLN PTE PYG QAR ROL RON RSD RUB RUR SAR SEK SGD SIT SKK SUR SYP THB TND TRL TRY TTD TWD TZS
    UAH UGX USD UYU UZS VEB VEF VES VND XAF XOF YUM ZAR ZMW ZWD
"""
CODES = frozenset(_CODES.split())

_SPELLINGS = {
    "USD": "$, US$, U.S.$, $US, USD, dollar, US dollar, U.S. dollar, United States dollar, "
    "American dollar, dollar sign",
    "AUD": "A$, AU$, AUS$, $A, $AU, AUD, Australian dollar",
    "CAD": "C$, CA$, CAN$, CDN$, $CA, $CAN, CAD, Canadian dollar",
    "HKD": "HK$, $HK, Hong Kong dollar",
    "NZD": "NZ$, $NZ, New Zealand dollar",
    "SGD": "S$, SG$, Singapore dollar",
    "TWD": "NT$, NTD, New Taiwan dollar",
    "BRL": "R$, reais, Brazilian real",
    "MXN": "MX$, Mex$, Mexican peso",
    "ARS": "AR$, Argentine peso",
    "PHP": "₱, Philippine peso",
    "EUR": "€, EUR, euro",
    "GBP": "£, GB£, UK£, GBP, pound sterling, pounds sterling, British pound",
    "EGP": "E£, Egyptian pound",
    "IEP": "IR£, Irish pound",
    "JPY": "¥, \N{FULLWIDTH YEN SIGN}, JP¥, JPY, yen, Japanese yen",
    "CNY": "CN¥, RMB, yuan, renminbi, Chinese yuan",
    "KRW": "₩, won, South Korean won",
    "INR": "₹, INR, Indian rupee",
    "PKR": "Pakistani rupee",
    "RUB": "₽, Russian ruble, Russian rouble",
    "DEM": "DM, Deutsche Mark",
    "FRF": "French franc",
    "ITL": "Italian lira",
    "SEK": "Swedish krona",
    "DKK": "Danish krone",
    "NOK": "Norwegian krone",
    "BDT": "৳",
    "CZK": "Kč",
    "IDR": "Rp",
    "ILS": "₪",
    "MYR": "RM",
    "NGN": "₦",
    "PLN": "zł",
    "THB": "฿, baht",
    "TRY": "₺",
    "UAH": "₴",
    "VND": "₫",
}
_BY_SPELLING = {
    spelling.casefold().replace(" ", ""): code
    for code, spellings in _SPELLINGS.items()
    for spelling in spellings.split(", ")
}
_CODE_AND_SIGN = re.compile(r"([A-Z]{3})[$£¥€₹₩]?|[$£¥€₹₩]([A-Z]{3})")

# Signs that several currencies use. A code or a name beside them says which is meant.
SHARED_SIGNS = frozenset({"$", "£", "¥", "dollar", "dollars"})
# What turns "NZ" or "Canadian" into the spelling of a currency.
DOLLAR_ENDINGS = ("", "$", " dollar")

_RUPEES = {"India": "INR", "Pakistan": "PKR", "Nepal": "NPR", "Sri Lanka": "LKR"}
_RUBLES = {"Russia": "RUB", "Soviet": "SUR"}
_CROWNS = {"Sweden": "SEK", "Denmark": "DKK", "Norway": "NOK", "Iceland": "ISK"}
_BY_COUNTRY = {
    "¥": {"Japan": "JPY", "China": "CNY", "PRC": "CNY", "Hong Kong": "CNY"},
    "£": {"United Kingdom": "GBP", "Egypt": "EGP"},
    **dict.fromkeys(("rs", "₨", "rupee", "rupees"), _RUPEES),
    **dict.fromkeys(("ruble", "rubles", "rouble", "roubles"), _RUBLES),
    **dict.fromkeys(("kr", "kronor", "kroner"), _CROWNS),
}
_DOLLARS = {
    "Australia": "AUD",
    "Canada": "CAD",
    "Hong Kong": "HKD",
    "New Zealand": "NZD",
    "Singapore": "SGD",
    "Taiwan": "TWD",
}


def currency_code(spelling: str) -> str | None:
    """The ISO code for a sign, code or name; None if it is unknown or, like "Rs", ambiguous."""
    compact = "".join(spelling.split())
    coded = _CODE_AND_SIGN.fullmatch(compact)
    if coded and (code := coded[1] or coded[2]) in CODES:
        return code
    key = compact.casefold()
    return _BY_SPELLING.get(key) or _BY_SPELLING.get(key.removesuffix("s") if key[4:] else key)


def local_currencies(sign: str, countries: str) -> list[str]:
    """What a sign that several currencies use, other than "$", stands for in these countries."""
    meanings = _BY_COUNTRY.get(sign.lower().rstrip("."), {})
    local = {code for country, code in meanings.items() if country in countries}
    # A third country's film is as likely to quote yuan as yen.
    return sorted(local or (set(meanings.values()) if sign == "¥" and countries else ()))


def names_a_country(words: str) -> bool:
    return any(country in words for meanings in _BY_COUNTRY.values() for country in meanings)


def own_dollars(countries: str) -> list[str]:
    """The dollars of a film's countries, if each has its own. Elsewhere "$" is the US dollar."""
    if re.search(r"\w", re.sub("|".join([*_DOLLARS, r"\band\b"]), "", countries)):
        return []
    return [code for country, code in _DOLLARS.items() if country in countries]


def linked_currency(target: str, label: str) -> str:
    """The wording for a link, whose target may say which dollar a bare "$" is."""
    if target.strip() in SHARED_SIGNS:
        return label
    if len(label.strip()) <= 4 and (code := currency_code(target.replace("_", " "))):
        return f" {code} "
    return f" {target} " if label.strip() in SHARED_SIGNS else label
