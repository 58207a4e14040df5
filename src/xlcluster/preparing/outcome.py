"""The column that the segments are judged on, such as Churn, and that is never clustered on."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Use
from xlcluster.preparing.levels import levels_of
from xlcluster.preparing.recipe import Decision
from xlcluster.preparing.roles import NO, YES
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import words

# What happened, as it reads after "those who", and the words that say so in English, German,
# Spanish, Portuguese, French, Italian, Dutch, Chinese and Japanese. The first takes precedence.
_EVENTS = {
    "churned": "churn churned churner churners",
    "left": "attrition attrited exited exit left leaver quit resigned terminated lapsed "
    "abwanderung abgewandert abandono abandonó abandonou baja fuga deserción evasão départ parti "
    "abbandono vertrokken verloop 流失 是否流失 客户流失 离职 是否离职 退会 離職",
    "cancelled": "cancelled canceled cancellation unsubscribed kündigung gekündigt cancelado "
    "cancelación cancelamento cancelou résiliation résilié désabonnement désabonné disdetta "
    "opgezegd 解約",
    "stayed": "retained retention stayed",
    "renewed": "renewed renewal verlängert renovó renovado renovou renouvelé rinnovato verlengd",
    "converted": "converted conversion konversion konvertiert conversión convertido conversão "
    "converti conversione conversie 转化 是否转化",
    "responded": "response responded responder reaktion reagiert respuesta respondió resposta "
    "respondeu réponse répondu risposta respons",
    "defaulted": "default defaulted defaulter zahlungsausfall ausfall impago moroso inadimplente "
    "inadimplência défaut impayé insolvenza wanbetaling 违约 是否违约",
    "bought": "purchased bought gekauft compró comprou acheté acquistato gekocht 是否购买",
}
_EVENT_OF = {word: event for event, text in _EVENTS.items() for word in text.split()}
_ROLE = "outcome target y label fraud ziel zielvariable objetivo alvo cible esito"
# Words that may stand beside an event's without changing what the column is. "Default address"
# and "Left-handed" have others.
_FILLER = (
    "has have had is was did will ever flag flg ind indicator label target value status yn y n "
    "yes no customer client user member employee account company bank service subscription "
    "contract loan credit payment campaign offer the to in on of within next last this day days d "
    "m month months year kunde hat ist cliente clienti de del du a le el klant"
)
_ROLE_WORDS, _FILLER_WORDS = frozenset(_ROLE.split()), frozenset(_FILLER.split())
_STATUS_WORDS = frozenset({"status", "estado", "statut", "stato", "situação"})
_NEGATIONS = frozenset({"no", "not", "non", "never", "nicht", "kein", "não", "pas", "niet"})
_LEAVING = ("churned", "left", "cancelled")
_MOST_STATUSES = 4
_FEWEST_ROWS, _TOP_ROWS = 50, 1000


def held_out(
    table: Table, decisions: list[Decision], chosen: str | None, uses: Mapping[str, Use | None]
) -> tuple[str | None, list[Decision]]:
    """The outcome, and the decisions with it set aside. `uses` are the user's, for each column."""
    outcome = table.find(chosen) if chosen else evident_outcome(table)
    if outcome is None:
        return None, decisions
    own = next(decision for decision in decisions if decision.name == outcome)
    if not chosen and (uses[outcome] == "use" or own.use == "ignore"):
        return None, decisions
    if uses[outcome] == "use":
        raise ClusterError(
            f"Column '{outcome}' cannot be both the outcome and clustered on; choose one."
        )
    if own.kind in ("ID", "text", "constant", "empty", "date"):
        raise ClusterError(
            f"Column '{outcome}' cannot be the outcome, as its kind is '{own.kind}'",
            "choose a yes/no, a category or a number that differs between rows",
        )
    reasons = {
        decision.name: f"It would give away the outcome, '{outcome}'."
        for decision in decisions
        if decision.use != "ignore" and uses[decision.name] != "use"
    }
    reasons[outcome] = "The outcome: the segments are judged on it, and never found from it."
    aside = set(restating(table, outcome)) & set(reasons)
    return outcome, [
        replace(each, use="describe only", reason=reasons[each.name], outcome=True)
        if each.name in aside
        else each
        for each in decisions
    ]


def assumed_outcome(outcome: str) -> Assumption:
    return Assumption(
        f"The segments are judged on '{outcome}'",
        "its header and values record what happened",
        "judge them on another column",
        Setting("outcome"),
    )


def evident_outcome(table: Table) -> str | None:
    """The yes/no or status column whose header or values say that it records what happened."""
    ranks = {name: _precedence(table, name) for name in reversed(table.names)}
    candidates = {name: rank for name, rank in ranks.items() if rank is not None}
    return min(candidates, key=candidates.__getitem__, default=None)


def restating(table: Table, outcome: str) -> list[str]:
    """The outcome, and any column that gives it away, as Churn Score does for Churn."""
    telling = {word for word in words(outcome) if word in _EVENT_OF}
    top = table.frame.iloc[:_TOP_ROWS]
    codes, levels = pd.factorize(top[outcome])
    # The same split of the rows under other labels, as 0 and 1 beside No and Yes.
    can_recur = len(top) >= _FEWEST_ROWS and 2 <= len(levels) <= _MOST_STATUSES
    return [
        name
        for name in table.names
        if name == outcome
        or telling & set(words(name))
        or (can_recur and np.array_equal(pd.factorize(top[name])[0], codes))
    ]


def event_in(text: str) -> str | None:
    """The event that a header or a value names and nothing else: "left" for "Has_Exited"."""
    telling = [word for word in words(text) if word not in _FILLER_WORDS and not word.isdecimal()]
    denied = not _NEGATIONS.isdisjoint(words(text)[:-1])
    return _EVENT_OF.get(telling[0]) if len(telling) == 1 and not denied else None


def _precedence(table: Table, name: str) -> int | None:
    """Lower for the likelier outcome, and None for a column that is not evidently one."""
    header, event = set(words(name)), event_in(name)
    names_its_role = bool(header & _ROLE_WORDS) and header <= _ROLE_WORDS | _FILLER_WORDS
    names_a_status = bool(header & _STATUS_WORDS) and header <= _STATUS_WORDS | _FILLER_WORDS
    if not (event or names_its_role or names_a_status):
        return None
    if not 2 <= table.frame[name].nunique() <= 2 * _MOST_STATUSES:  # allowing for letter case
        return None
    labels = levels_of(table.frame[name]).labels
    answers = {label.casefold() for label in labels}
    if answers <= YES | NO and answers & YES and answers & NO:
        if event:
            return list(_EVENTS).index(event)
        # A lone "y" may be a coordinate, unless it comes last, as a model's target does.
        is_target = names_its_role and (header != {"y"} or name == table.names[-1])
        return len(_LEAVING) if is_target else None
    events = [event for event in map(event_in, labels) if event]
    if not 2 <= len(labels) <= _MOST_STATUSES or not events:
        return None
    # A status of Cancelled may be an order's, so only a customer's own leaving counts.
    if names_a_status and not event and not {"churned", "left"} & set(events):
        return None
    return min(map(list(_EVENTS).index, events))
