"""Latitude and longitude are one place, wherever on the globe. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances

import xlcluster
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.roles import kinds_of
from xlcluster.reading.frames import read_frame


def places(latitude, longitude, seed=0):
    random = np.random.default_rng(seed)
    north, east = latitude + random.normal(0, 0.3, 120), longitude + random.normal(0, 1, 120)
    return pd.DataFrame({"Lat": north, "Lng": (east + 180) % 360 - 180}).round(5)


@pytest.mark.parametrize(
    "frame",
    [
        places(60, 10),
        places(-17, 180),
        places(51, 0).assign(Lng=lambda frame: frame["Lng"] % 360),
    ],
    ids=["north", "Fiji", "Greenwich from 0 to 360"],
)
def test_distances_between_places_are_true(frame):
    points = prepare(read_frame(frame)).points
    true = haversine_distances(np.radians(frame.to_numpy()))[0, 1:]
    ratios = np.linalg.norm(points - points[0], axis=1)[1:] / true
    assert np.percentile(ratios, 95) / np.percentile(ratios, 5) < 1.03


def test_next_months_place_across_the_meridian_joins_its_neighbours():
    frame = pd.concat([places(-17, 168), places(-17, 176)], ignore_index=True)
    result = xlcluster.segment(frame, 2, method="kmeans")
    later = xlcluster.assign(pd.DataFrame({"Lat": [-17.1], "Lng": [-179.9]}), result)
    assert later.labels[0] == result.labels.iloc[-1]


def test_a_model_that_saved_no_map_reads_longitudes_as_they_are():
    frame = places(-17, 180)
    assert read_frame(frame, saved={("Lng", "hidden"): "read"}).frame.equals(frame)


def test_each_pair_is_a_place_and_precise_measures_are_none():
    trips = pd.concat(
        [places(13, 77).add_prefix("From "), places(13, 77, 1).add_prefix("To ")], axis=1
    )
    assert set(kinds_of(read_frame(trips)).values()) == {"place"}
    rates = places(60, 85).set_axis(["Uptime", "Yield"], axis=1)
    assert set(kinds_of(read_frame(rates)).values()) == {"number"}
