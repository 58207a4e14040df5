"""Writes the worked examples' synthetic files into the current folder."""

import numpy as np
import pandas as pd

from xlcluster.reports import demo

STATEMENTS = [
    "Low prices",
    "Discounts",
    "Organic cotton",
    "Local makers",
    "Fast delivery",
    "Easy returns",
]
IMPORTANCE = [
    "Not at all important",
    "Slightly important",
    "Moderately important",
    "Very important",
    "Extremely important",
]
# For each kind of shopper: its share, its usual answers from 1 to 5, and its usual age.
SHOPPERS = [
    (0.45, [4.5, 4.3, 2.0, 1.9, 2.8, 3.0], 34),
    (0.30, [2.2, 2.0, 4.5, 4.3, 2.5, 2.8], 51),
    (0.25, [2.4, 2.3, 2.3, 2.1, 4.6, 4.5], 39),
]


def survey(people=600):
    """What matters to a linen shop's customers, as a survey tool would export it."""
    random = np.random.RandomState(0)
    shares, usual, ages = map(np.array, zip(*SHOPPERS, strict=True))
    kinds = random.choice(len(shares), people, p=shares)
    points = random.normal(usual[kinds], 0.7).round().clip(1, 5).astype(int)
    answers = np.array(IMPORTANCE, dtype=object)[points - 1]
    answers[random.uniform(size=answers.shape) < 0.03] = "Don't know"
    frame = pd.DataFrame(answers, columns=STATEMENTS)
    frame.insert(0, "Respondent ID", [f"R{number:04}" for number in range(1, people + 1)])
    years = random.normal(ages[kinds], 10)
    frame["Age group"] = pd.cut(years, [-np.inf, 35, 55, np.inf], labels=["18-34", "35-54", "55+"])
    recommends = random.uniform(size=people) < np.array([0.35, 0.8, 0.5])[kinds]
    frame["Would recommend"] = np.where(recommends, "Yes", "No")
    frame["Weight"] = np.where(years < 35, 1.3, 0.8)
    return frame


def buyers_next_year():
    """The same buyers with other volumes. A few now buy quite differently, came or went."""
    random = np.random.RandomState(1)
    frame, others = demo.buyers(), demo.buyers(seed=1)
    frame["Annual volume"] = (frame["Annual volume"] * random.lognormal(0, 0.1, 400)).round(-1)
    have_changed = random.uniform(size=400) < 0.08
    frame.loc[have_changed] = others.loc[have_changed]
    gone = frame.sample(10, random_state=random)
    new = others.tail(15).assign(**{"Buyer number": range(2001, 2016)})
    return pd.concat([frame.drop(gone.index), new])


def main():
    demo.buyers().to_csv("buyers.csv", index=False)
    buyers_next_year().to_csv("buyers next year.csv", index=False)
    demo.orders().to_csv("orders.csv", index=False)
    survey().to_csv("survey.csv", index=False)


if __name__ == "__main__":
    main()
