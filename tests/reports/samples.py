"""Small synthetic inputs whose right answers can be worked out with pandas alone."""

import numpy as np
import pandas as pd

MEASURES = ["Age", "Revenue", "Visits"]
# Customers, then their mean age, revenue and visits, and the share who take the newsletter.
_GROUPS = ((40, 26, 420, 14, 0.8), (30, 64, 520, 5, 0.2), (20, 45, 1100, 9, 0.5))


def shoppers(seed=0):
    """90 customers in three clear groups. No column is skewed, so each is only z-scored."""
    random = np.random.RandomState(seed)
    parts = [
        pd.DataFrame(
            {
                "Age": random.normal(age, 4, rows).round(),
                "Revenue": random.normal(revenue, 110, rows).round(),
                "Visits": random.normal(visits, 1.2, rows).round(),
                "Region": random.choice(["North", "South", "West"], rows),
                "Newsletter": np.where(random.uniform(size=rows) < subscribed, "yes", "no"),
            }
        )
        for rows, age, revenue, visits, subscribed in _GROUPS
    ]
    frame = pd.concat(parts).sample(frac=1, random_state=random).reset_index(drop=True)
    frame.insert(0, "Customer ID", [f"C{number:03}" for number in range(1, len(frame) + 1)])
    frame.loc[frame["Age"].idxmax(), "Visits"] = 12  # one unusual customer
    return frame


def next_month():
    """The shoppers again: five young ones now spend like the best, two left, and three joined."""
    frame = shoppers()
    young = frame.index[frame["Age"] < 30]
    frame.loc[young[:5], MEASURES] = [44, 1080, 9]
    joined = shoppers(seed=1).head(3).assign(**{"Customer ID": ["N1", "N2", "N3"]})
    return pd.concat([frame.drop(young[5:7]), joined], ignore_index=True)


def orders():
    """60 customers' orders: the best, the newly arrived, and those who left long ago."""
    random = np.random.RandomState(0)
    # Customers, orders each, the days that they order between, and the size of an order.
    kinds = ((15, 12, (200, 365), 150), (20, 2, (335, 365), 30), (25, 1, (0, 90), 20))
    lines = []
    for kind, (customers, count, days, amount) in enumerate(kinds, 1):
        for customer in range(100 * kind, 100 * kind + customers):
            for day in random.randint(*days, count + random.randint(2)):
                date = pd.Timestamp("2025-01-01") + pd.Timedelta(days=day)
                lines.append((f"C{customer}", date, round(amount * random.uniform(0.7, 1.3), 2)))
    frame = pd.DataFrame(lines, columns=["Customer ID", "Order date", "Amount"])
    frame.insert(0, "Order number", 5001 + np.arange(len(frame)))
    return frame


def baskets():
    """The same orders, with a product line: odd customers favour tea, and even ones coffee."""
    frame = orders()
    is_odd = frame["Customer ID"].str[1:].astype(int) % 2 == 1
    favourite = np.where(is_odd, "Tea", "Coffee")
    strays = np.random.RandomState(0).uniform(size=len(frame)) < 0.2
    return frame.assign(PRODUCT_LINE=np.where(strays, "Biscuits", favourite))


def z_scores(frame):
    return ((frame - frame.mean()) / frame.std(ddof=0)).to_numpy()
