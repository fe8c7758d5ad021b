"""Tables that pandas writes, and what it must find in them after jvol has appended."""
import warnings
import numpy as np, pandas as pd
from pandas.testing import assert_frame_equal

warnings.simplefilter("error")

# So many rows that a query goes through the indexes. Each symbol fills its column.
TRADES = pd.DataFrame({"symbol": ["ABCD", "WXYZ"] * 50_000, "price": np.arange(100_000.0)})
MIXED = pd.DataFrame(
    {"name": ["Zürich", "Bern", "Genève"], "x": [1.5, np.nan, 3], "y": [4.0, 5, 6], "n": [1, 2, 3],
     "ok": [True, False, True], "kind": pd.Categorical(["a", "b", "a"])},
    index=pd.to_datetime(["2026-01-01", "2026-01-02", "2026-01-03"]))


def make():
    TRADES.to_hdf("t.h5", key="trades", format="table", data_columns=True)
    MIXED.to_hdf("t.h5", key="mixed", format="table", complib="blosc", complevel=5)


def trades(*rows):
    return pd.DataFrame([row[1:] for row in rows], index=[row[0] for row in rows], columns=TRADES.columns)


def holds(whole, *queries):
    assert_frame_equal(pd.read_hdf("t.h5", "trades"), whole, check_index_type=False)
    for query in queries:
        assert_frame_equal(pd.read_hdf("t.h5", "trades", where=query), whole.query(query), check_index_type=False)
    with pd.HDFStore("t.h5", "r") as store:
        table = store.get_storer("trades").table
        assert table.attrs.NROWS == table.nrows == len(whole)


def judge():
    queries = "symbol == 'JVOL'", "price < 0", "index >= 99999"
    whole = pd.concat([TRADES, trades((100_000, "JVOL", -1.0), (100_001, "X", -2.0))])
    holds(whole, *queries)
    more = trades((100_002, "JVOL", -3.0))
    more.to_hdf("t.h5", key="trades", format="table", append=True)
    holds(pd.concat([whole, more]), *queries)
    with pd.HDFStore("t.h5", "r") as store:
        assert store.get_storer("trades").table.cols.price.is_indexed
    assert_frame_equal(pd.read_hdf("t.h5", "mixed"), pd.concat([MIXED, MIXED]))
    assert len(pd.read_hdf("t.h5", "mixed", where="index > '2026-01-01'")) == 4
