"""The English that a header's words need, to be set in a phrase. A word that is in none of these
lists gets the plainest wording, such as "high X", which is never false."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ABBREVIATIONS = {
    abbreviation: word
    for word, abbreviations in {
        "account": "acct",
        "amount": "amt mnt",
        "average": "avg",
        "balance": "bal",
        "change": "chng chg",
        "count": "cnt ct",
        "current": "curr",
        "customer": "cust",
        "date": "dt",
        "frequency": "freq",
        "international": "intl",
        "manager": "mgr",
        "minutes": "mins",
        "number": "num nbr",
        "percent": "pct prc perc",
        "products": "prods",
        "quantity": "qty",
        "total": "tot",
        "transactions": "trx trans txn txns",
        "years": "yrs",
    }.items()
    for abbreviation in abbreviations.split()
}
# In capitals, any other word of up to three letters is taken for an acronym.
SHORT_WORDS = _words(
    "age and app at bad buy by car day de due end fee for gas has in is job max min net new no "
    "non of off old on one or out own pay per sex sum tax tea the to top use web"
)
LONG_ACRONYMS = _words("arpu cltv cogs csat ebit ebitda fico msrp roas")
UNITS = _words("mm cm km kg g lb lbs oz sqft kwh mb gb usd eur gbp pkr inr")
TIME_UNITS = _words("seconds minutes hours days weeks months years")
PERIODS = _words(
    "jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august "
    "september october november december spring summer autumn winter week month quarter year"
)
PREPOSITIONS = _words("at by for from in of on per since to with last this")
# Words that say how something was measured, and not what.
MEASURING = TIME_UNITS | _words(
    "amount annual average count daily date day feature frequency index item length level max "
    "mean median min month monthly number percent products q question rate ratio score share size "
    "sum total type value weekly width year"
)

COUNTED = _words(
    "accounts bookings calls children claims clicks complaints contacts days dependents downloads "
    "employees hours items kids logins miles minutes months nights orders pages people photos "
    "products returns reviews sessions tickets times transactions trips units views visits "
    "years"
)
LONG_THINGS = _words("delay distance duration stay time wait")
LARGE_THINGS = _words("size basket household family population")
SPENDING = _words("spend spending spent expenditure")
MONEY = SPENDING | _words(
    "amount balance bill charge charges cost costs fee fees income limit margin monetary payment "
    "payments premium price profit purchases revenue sales salary total turnover value volume"
)
JUDGEMENTS = _words("satisfaction rating score level engagement liking importance nps")

AGE = _words("age alter edad âge idade età leeftijd")
BIRTH = _words("birth birthday birthdate born dob")
JOINING = _words("joined join signup signed registered registration created enrolled hire hired")
MEMBERS = _words("customer client member user account employee subscriber company")
SUBJECTS = _words("customer client member user employee item product store")
# Categories whose values speak for themselves, as "single" does for Marital status.
SELF_EVIDENT = _words(
    "gender sex genre marital occupation profession job role education qualifications frequency "
    "species employment"
)
NAMED_THINGS = _words(
    "brand product produit produits producto produkt category make manufacturer model"
)
PLACES = _words(
    "country geography city state province county town location land pays país pais ciudad ville "
    "stadt"
)
KIND_WORDS = _words("type method status category name group service")  # add nothing after a value
GRADES = _words("high medium low small large good bad poor fair other unknown normal")
PERSONS = _words(
    "citizen member owner homeowner smoker student subscriber customer user parent veteran "
    "resident employee holder"
)
ADJECTIVES = _words(
    "boring busy cheap classy clean convenient crunchy dirty domestic easy efficient elegant fancy "
    "fast female foreign fresh friendly fun happy healthy heavy honest local loyal male modern "
    "natural new noisy old online organic premium private public quick quiet rural safe salty "
    "senior simple single slow smart spicy sporty strong suburban sweet tasty trendy urban vegan"
)
ADJECTIVE_ENDINGS = ("ive", "ous", "ful", "less", "able", "ible", "ed")
NOUNS_LIKE_ADJECTIVES = _words("cable table speed feed incentive")
# A rating may be headed by the verb of its question.
OPINION_VERBS = _words("agree believe enjoy like love prefer recommend return want")
QUESTION_WORDS = _words("are can did do does have how is should what when which who why will would")
# Words that headers often run together.
COMMON = (MEASURING | COUNTED | MONEY | MEMBERS) - {"age", "min"} | _words(
    "each first last line order ordered product quantity unit"
)
NOUNS = MEASURING | MONEY | JUDGEMENTS | LONG_THINGS | _words("activity usage weight quantity")


def is_adjective(word: str) -> bool:
    if word in NOUNS_LIKE_ADJECTIVES:
        return False
    return word in ADJECTIVES or word.endswith(ADJECTIVE_ENDINGS)
