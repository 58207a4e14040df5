"""Every option, declared once. Its flag, keyword, Setup cell and saved setting come from here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date as Day
from typing import Any, Literal, NamedTuple, Self

from xlcluster import option_values as values
from xlcluster.errors import ClusterError, Setting

Use = Literal["use", "describe only", "ignore"]

# Which commands take an option. Python's `segment` is the command `report`.
TABLES = ("report",)
MIXES = ("mix",)
ORDERS = ("rfm", *MIXES)
SCALING = (*TABLES, "rfm")  # the shares of a mix are prepared in one way only
FITTING = (*TABLES, *ORDERS)
READING = (*FITTING, "assign")

EVERY_COLUMN = ""  # the key of a value given for all columns, in an option that is set for each


class Shorthand(NamedTuple):
    """A flag and keyword that gives one value to the columns it lists, as `--ignore A,B` does."""

    value: object
    help: str


@dataclass(frozen=True)
class Option:
    kind: values.ValueKind
    help: str
    commands: Collection[str]
    title: str = ""  # on Setup and in messages; by default, the keyword in words
    saved: bool = True  # in the model, for `assign` and a refit
    on_setup: bool = True  # the ribbon has a box for some, and no use for others
    per_column: bool = False
    for_every_column: bool = False  # one value may also be given for all columns
    shorthands: Mapping[str, Shorthand] = field(default_factory=dict)
    name: str = ""  # the keyword, filled in from the field

    @property
    def keyword_help(self) -> list[str]:
        """A line for each of its Python keywords."""
        form = self.kind.in_python
        if self.per_column:
            mapping = f"{{column: {form}}}"
            form = f"{form} or {mapping}" if self.for_every_column else mapping
        shorthands = (f"{name} (columns): {each.help}" for name, each in self.shorthands.items())
        return [f"{self.name} ({form}): {self.help}", *shorthands]

    def parse(self, value: Any) -> Any:
        if not self.per_column:
            return self.kind.parse(value, self.title)
        by_column = value if isinstance(value, Mapping) else {EVERY_COLUMN: value}
        if EVERY_COLUMN in by_column and not self.for_every_column:
            raise ClusterError(
                f"{self.title} is set column by column",
                Setting(self.name, (self.kind.example,), "Income", "or the like"),
            )
        return {
            str(column): self.kind.parse(each, f"{self.title} for '{column or 'all columns'}'")
            for column, each in by_column.items()
            if each is not None
        }


def option(
    kind: values.ValueKind, help: str, commands: Collection[str] = FITTING, **details: Any
) -> Any:
    """Declare a field of `Options`."""
    declared = {"option": Option(kind, help, commands, **details)}
    if details.get("per_column"):
        return field(default_factory=dict, metadata=declared)
    return field(default=() if kind.is_list else None, metadata=declared)


@dataclass(frozen=True)
class Options:
    """What the user chose. None, or an empty value, leaves the decision automatic."""

    k: int | None = option(
        values.whole_number(2),
        "The number of segments. By default, it is chosen.",
        title="The number of segments",
        on_setup=False,
    )
    k_range: tuple[int, int] | None = option(
        values.RANGE_OF_K, "Choose the number of segments in this range.", title="Range of k"
    )
    min_size: int | None = option(
        values.whole_number(1),
        "The fewest rows in a segment, when their number is chosen.",
        title="The smallest segment",
        on_setup=False,
    )
    method: Any = option(
        values.METHOD,
        "How to cluster: auto (the default), kmeans, mixture, or a linkage such as ward.",
        saved=False,
        on_setup=False,
    )
    seed: int | None = option(values.whole_number(0), "For the random starts. By default, 0.")
    raw: bool | None = option(
        values.YES_OR_NO, "Take the numbers with no logs, caps or scaling.", SCALING
    )

    columns: tuple[str, ...] = option(
        values.COLUMNS, "Cluster on exactly these columns.", SCALING, saved=False, on_setup=False
    )
    use: Mapping[str, Use] = option(
        values.one_of("use", "describe only", "ignore"),
        "What a column is for.",
        per_column=True,
        shorthands={
            "use": Shorthand("use", "Cluster on these columns too, such as a category."),
            "describe": Shorthand("describe only", "Only show these columns in the profile."),
            "ignore": Shorthand("ignore", "Leave these columns out."),
        },
    )
    log: Mapping[str, bool] = option(
        values.YES_OR_NO,
        "Whether to take logs of a column.",
        SCALING,
        per_column=True,
        shorthands={
            "log": Shorthand(True, "Take logs of these columns."),
            "no_log": Shorthand(False, "Take no logs of these columns."),
        },
    )
    weights: Mapping[str, float] = option(
        values.POSITIVE, "Multiply a column's differences.", title="Weight", per_column=True
    )
    scale: Mapping[str, bool] = option(
        values.YES_OR_NO,
        "Whether to scale a column, so that its units do not matter.",
        SCALING,
        per_column=True,
        shorthands={"no_scale": Shorthand(False, "Keep these columns in their own units.")},
    )
    blanks: Mapping[str, Literal["zero", "unknown"]] = option(
        values.one_of("zero", "unknown"),
        "What a blank number means.",
        TABLES,
        per_column=True,
        for_every_column=True,
    )
    centre_ratings: bool | None = option(
        values.YES_OR_NO, "Take each person's own level out of their ratings.", TABLES
    )
    value: tuple[str, ...] = option(
        values.COLUMNS, "The columns that add up to what a row is worth.", TABLES
    )
    outcome: str | None = option(
        values.COLUMN, "What the segments are judged on, such as Churn. Never clustered on.", TABLES
    )
    row_weight: str | None = option(
        values.COLUMN, "The column that says how many times each row counts.", TABLES
    )

    sheet: str | None = option(
        values.TEXT, "The sheet that holds the data.", READING, saved=False, on_setup=False
    )
    decimal: Literal[".", ","] | None = option(
        values.one_of(".", ","), "The decimal mark, where 1.234 could be read two ways.", READING
    )
    dates: Literal["dmy", "mdy", "ymd"] | None = option(
        values.one_of("dmy", "mdy", "ymd"),
        "What comes first, in a date such as 01/02/2025.",
        READING,
    )
    literal: tuple[str, ...] = option(
        values.COLUMNS, "Columns in which -999 or 99 is a number, not a mark for unknown.", READING
    )
    encoding: str | None = option(
        values.TEXT, "A text file's encoding, such as cp1252.", READING, on_setup=False
    )

    by: str | None = option(
        values.COLUMN_OR_PERIOD,
        "A column such as the category; or month or quarter. By default, the likeliest products.",
        MIXES,
    )
    share_of: Literal["purchases", "spend"] | None = option(
        values.one_of("purchases", "spend"), "Whether a mix is of purchases or of money.", MIXES
    )
    customer: str | None = option(values.COLUMN, "The column that says who ordered.", ORDERS)
    date: str | None = option(values.COLUMN, "The column with the day of the order.", ORDERS)
    amount: str | None = option(values.COLUMN, "The column with each line's money.", ORDERS)
    quantity: str | None = option(values.COLUMN, "With no amount: the column of units.", ORDERS)
    price: str | None = option(values.COLUMN, "With no amount: the column of unit prices.", ORDERS)
    discount: str | None = option(values.COLUMN, "With no amount: the column of discounts.", ORDERS)
    order: str | None = option(values.COLUMN, "The column of order or invoice numbers.", ORDERS)
    amount_per: Literal["line", "order"] | None = option(
        values.one_of("line", "order"), "Whether the amount is a line's or its order's.", ORDERS
    )
    currency: str | None = option(
        values.TEXT, "Take only this currency's lines, or all if they are converted.", ORDERS
    )
    duplicates: Literal["keep", "drop"] | None = option(
        values.one_of("keep", "drop"), "What to do with lines that equal another.", ORDERS
    )
    guests: tuple[str, ...] = option(
        values.TEXTS, "Customer IDs that stand for many guests, to leave out.", ORDERS
    )
    exact_ids: bool | None = option(
        values.YES_OR_NO,
        "Keep apart IDs such as C07 and c07, or 007 and 7.",
        ORDERS,
        title="Exact IDs",
    )
    keep: tuple[str, ...] = option(
        values.TEXTS, "Count as sales the lines with these statuses or guest IDs.", ORDERS
    )
    exclude: tuple[str, ...] = option(
        values.TEXTS, "Leave out lines with one of these texts, such as POSTAGE.", ORDERS
    )
    as_of: Day | None = option(
        values.DAY,
        "The day that recency runs to. By default, the last in the data.",
        (*ORDERS, "assign"),
        saved=False,
    )

    def __post_init__(self) -> None:
        for name, declared in OPTIONS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, declared.parse(value))

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any], command: str) -> Self:
        """Options as Python and the command line give them, shorthands included."""
        given = {keyword: value for keyword, value in keywords.items() if value is not None}
        chosen: dict[str, Any] = {}
        for declared in options_of(command):
            name = declared.name
            is_shorthand = name in declared.shorthands and not isinstance(given.get(name), Mapping)
            if name in given and not is_shorthand:
                chosen[name] = declared.parse(given.pop(name))
            for keyword, shorthand in declared.shorthands.items():
                for column in values.COLUMNS.parse(given.pop(keyword, ()), keyword):
                    chosen.setdefault(name, {})[column] = shorthand.value
        if given:
            raise TypeError(f"unexpected keyword argument '{min(given)}'")
        return cls(**chosen)

    @property
    def given(self) -> dict[str, Any]:
        """The options that are not left automatic, by keyword."""
        chosen = {name: getattr(self, name) for name in OPTIONS}
        return {name: value for name, value in chosen.items() if value not in (None, (), {})}

    def over(self, earlier: Self) -> Self:
        """These options, with the `earlier` ones wherever these leave a decision open."""
        chosen = self.given
        for name in chosen:
            if OPTIONS[name].per_column and EVERY_COLUMN not in chosen[name]:
                chosen[name] = {**getattr(earlier, name), **chosen[name]}
        # A new way to say what a line is worth, or how many segments, replaces the old way.
        if self.amount or self.quantity or self.price:
            earlier = replace(
                earlier, amount=None, quantity=None, price=None, discount=None, amount_per=None
            )
        if self.k_range:
            earlier = replace(earlier, k=None)
        return replace(earlier, **chosen)

    def to_save(self) -> Self:
        saved = {name: value for name, value in self.given.items() if OPTIONS[name].saved}
        return type(self)(**saved)

    def only_for(self, columns: Collection[str]) -> Self:
        """Without the choices made for other columns, which a later table may lack."""
        kept = {EVERY_COLUMN, *map(name_key, columns)}
        present: dict[str, Any] = {
            name: {column: each for column, each in chosen.items() if name_key(column) in kept}
            for name, chosen in self.given.items()
            if OPTIONS[name].per_column
        }
        return replace(self, **present)

    def for_column(self, name: str, column: str) -> Any:
        """A per-column option's value for this column."""
        chosen = {name_key(each): value for each, value in getattr(self, name).items()}
        return chosen.get(name_key(column), chosen.get(EVERY_COLUMN))

    @property
    def named_columns(self) -> list[str]:
        """The columns for which a per-column option is set."""
        chosen = (getattr(self, name) for name, each in OPTIONS.items() if each.per_column)
        return [column for columns in chosen for column in columns if column != EVERY_COLUMN]

    @property
    def wanted_columns(self) -> list[str]:
        """The columns that are named to be read, by any option."""
        wanted = [column for column, use in self.use.items() if use != "ignore"]
        for name, chosen in self.given.items():
            if OPTIONS[name].kind in (values.COLUMN, values.COLUMNS):
                wanted += [chosen] if isinstance(chosen, str) else chosen
        return wanted


def name_key(column: str) -> str:
    """A column's or a segment's name matches whatever its letter case or spacing."""
    return " ".join(column.split()).casefold()


def _named(declared: Option, name: str) -> Option:
    return replace(declared, name=name, title=declared.title or name.replace("_", " ").capitalize())


OPTIONS = {each.name: _named(each.metadata["option"], each.name) for each in fields(Options)}


def options_of(command: str) -> list[Option]:
    return [declared for declared in OPTIONS.values() if command in declared.commands]
