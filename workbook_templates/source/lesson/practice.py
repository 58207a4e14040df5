"""Preparing data, the exporter's story, and the exercises with their answers."""

from . import charts
from .page import COLOURS, down
from .rounds import Start, rounds_from, write_rounds
from .shops import SHOPS

CHECKLIST = [
    ("Step", "Why", "The xlcluster ribbon"),
    (
        "Drop IDs",
        "A customer number would count as an amount. Also drop a column that gives away the "
        "answer.",
        "Leaves out IDs and its own earlier results.",
    ),
    (
        "Take logs",
        "Money and counts have long tails, and a few giants would take a cluster for themselves.",
        "Takes the log of each skewed column.",
    ),
    (
        "Scale",
        "Distance adds up the columns, so the one with the largest numbers would decide alone.",
        "Turns each column into z-scores.",
    ),
    (
        "Profile, then name",
        "A cluster's number says nothing. Its size and its means tell you who is in it.",
        "Writes the profile and suggests names.",
    ),
]
BUYERS = [(12_000, 5), (15_000, 48), (90_000, 8), (110_000, 52), (2_400_000, 12)]  # synthetic
BUYER_ROWS = range(15, 15 + len(BUYERS))
SEGMENTS = [
    ("Large steady", 38, "Few, yet 61% of revenue.", "Got an account manager of their own."),
    ("Small frequent", 150, "Many small orders.", "Nothing recorded."),
    ("Seasonal bulk", 90, "Order ahead of Europe's winter.", "Set the calendar for buying yarn."),
    ("Slow payers", 122, "Pay 47 days late on average.", "Now pay in advance."),
]
RFM_ANSWER = [
    "Make one row for each customer: days since the last order, number of orders, and total spend.",
    "Leave out the customer number, and decide what to do with refunds and blanks.",
    "Take logs of the skewed columns, certainly orders and spend, and then z-scores of all three.",
    "Run k-means from many starts for k = 3 to 6. Read the elbow and the silhouette, and settle "
    "on as many segments as marketing can serve.",
    "Show the manager one table in days, orders and money, never z-scores: a name for each "
    "segment, its share of customers and of revenue, its typical customer, and one action.",
    "Keep the centroids, so that next month's customers fall into the same segments.",
]
ANSWER_START, ANSWER_ROUNDS = Start(8), rounds_from(11, count=2)


def preparing(page):
    page.title("Preparing the data", "Clustering sees distances and nothing else.")
    page.headline(4, "Drop the IDs, take logs of money and counts, and scale every column.")
    page.text_table(6, ["BC", "DH", "IK"], CHECKLIST)
    page.heading(12, "See it on five synthetic buyers")
    page.put("C13:D13", "As they come", "header")
    page.put("F13:G13", "Volume as a log", "header")
    page.put("I13:J13", "Then z-scores", "header")
    page.put("B14", "Buyer", "cell bold")
    for row, buyer in zip(BUYER_ROWS, BUYERS, strict=True):
        page.put(f"B{row}", BUYER_ROWS.index(row) + 1)
        page.row(f"C{row}", buyer, "input #,##0")
        page.row(f"F{row}", [f"=LN(1+MAX(C{row},0))", f"=D{row}"], "cell 0.00")
        page.row(f"I{row}", [_z_score("F", row), _z_score("G", row)], "cell 0.00")
    page.numbers_only("C15:D19")
    page.put("B20", "Influence", "cell bold")
    for pair in ("CD", "FG", "IJ"):
        spreads = [f"VARP({down(column, BUYER_ROWS)})" for column in pair]
        page.row(f"{pair[0]}14", ["Volume", "Days late"], "cell bold")
        shares = [f"={spread}/({'+'.join(spreads)})" for spread in spreads]
        page.row(f"{pair[0]}20", shares, "cell bold 0%")
    page.prose(
        22,
        "A column's influence is its share of the squared distances between the buyers. In raw "
        "money, volume has it all; after the log alone, the days take over; z-scores give each "
        "half.",
        "note",
    )


def _z_score(column, row):
    cells = down(column, BUYER_ROWS)
    return f"=STANDARDIZE({column}{row},AVERAGE({cells}),STDEVP({cells}))"


def exporter(page):
    page.title("An exporter's 400 buyers", "A textile firm in Faisalabad treated them all alike.")
    page.headline(4, "Four segments gave the sales team three things to do differently.")
    page.prose(
        6,
        "Each buyer was described by four columns: the log of yearly volume, how often they "
        "order, how late they pay, and their share of custom orders. The silhouette and the sales "
        "team agreed on k = 4. The names came last, from the profile of each cluster.",
    )
    rows = [(name, "", "", marks, change) for name, _, marks, change in SEGMENTS]
    header = ("Segment", "Buyers", "Share", "What marks them", "What changed")
    page.text_table(8, ["BC", "DD", "EE", "FH", "IK"], [header, *rows, ("All", "", "", "", "")])
    page.row("D8", ["Buyers", "Share"], "header")
    page.column("D9", [*(count for _, count, _, _ in SEGMENTS), "=SUM(D9:D12)"])
    page.column("E9", [f"=D{row}/$D$13" for row in range(9, 14)], "cell 0.0%")
    bars = {"points": [{"fill": {"color": colour}} for colour in COLOURS[:4]], "gap": 60}
    charts.add(
        page,
        "column",
        [charts.points(page, "B", "D", range(9, 13)) | bars | {"data_labels": {"value": True}}],
        corner="B15",
        columns=10,
        rows=13,
        description="Buyers by segment",
        x={},
        y={"name": "Buyers"},
    )


def exercises(page):
    page.title("Three things to try", "Fill in the yellow cells. The next sheet has the answers.")
    page.heading(4, "1. Another start")
    page.prose(5, "Start the centroids at A and C, not A and F. Do the same clusters come out?")
    page.prose(6, "Predict each shop's cluster here, then change the start on k-means.", "note")
    page.row("B7", ["Shop", *SHOPS], "header")
    page.put("B8", "Cluster", "cell bold")
    for column in "CDEFGH":
        page.choice(f"{column}8", "", [1, 2])
    pairs = zip("CDEFGH", ANSWER_ROUNDS[-1].shop_rows, strict=True)
    right = "+".join(f"({column}8=Answers!E{row})" for column, row in pairs)
    page.put("I8:K8", _check("COUNT(C8:H8)<6", f"{right}=6"), "prose left bold")
    page.link("B9", "Go to k-means", "k-means")

    page.heading(11, "2. One silhouette")
    page.prose(
        12,
        "A row lies on average 0.8 from the rest of its cluster, and 2.4 from the nearest other "
        "cluster. What is its silhouette?",
    )
    page.row("B13", ["a", "b", "Silhouette"], "header")
    page.row("B14", [0.8, 2.4])
    page.put("D14", "", "input 0.00##")
    page.put("E14:G14", _check("COUNT(D14)=0", "ABS(D14-Answers!D32)<0.005"), "prose left bold")

    page.heading(16, "3. Fifty thousand customers")
    page.prose(
        17,
        "An online seller wants segments by recency, frequency and monetary value (RFM). How "
        "would you prepare the data, and what would you show the marketing manager?",
    )
    for row, part in enumerate(["Prepare", "Choose k", "Present"], 18):
        page.put(f"B{row}", part, "cell bold")
        page.put(f"C{row}:K{row}", "", "input left top")
        page.heighten(row, 64)


def _check(unanswered, right):
    return f'=IF({unanswered},"",IF({right},"Right.","Not yet; try again."))'


def answers(page):
    page.title("Answers", "Worked with the same formulas as the lesson.")
    page.heading(4, "1. Another start")
    page.headline(
        5,
        "For the original shops, yes: B is nearer to A than to C, so the first round already "
        "gives A, B against C, D, E, F, and the second changes nothing.",
    )
    ANSWER_START.write(page, "AC")
    write_rounds(page, ANSWER_START, ANSWER_ROUNDS)
    page.heading(29, "2. One silhouette")
    page.prose(30, "(2.4 - 0.8) / 2.4 is two thirds: the row sits well inside its own cluster.")
    page.row("B31", ["a", "b", "Silhouette"], "header")
    page.row("B32", ["=Exercises!B14", "=Exercises!C14"])
    page.put("D32", "=(C32-B32)/MAX(B32,C32)", "cell bold 0.0000")
    page.heading(34, "3. Fifty thousand customers")
    page.numbered(35, RFM_ANSWER)
    page.prose(
        41, "xlcluster's RFM report takes these steps from an export of order lines.", "note"
    )
