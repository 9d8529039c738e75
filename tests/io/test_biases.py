"""Files of biases, as people and spreadsheets save them."""

from fractions import Fraction

import pytest

import lmn_dsl as lmn

F = lmn.parse('input pump, "main valve", x[2]  output f = pump | "main valve" | AND(x)')
RATES = {"pump": Fraction(1, 10000), "main valve": Fraction(1, 50)}
CNF = "p cnf 3 1\n{}\n1 2 3 0\n"


def read(tmp_path, text, f=F, encoding="utf-8"):
    (tmp_path / "rates.csv").write_bytes(text.encode(encoding))
    return lmn.load_biases(tmp_path / "rates.csv", f)


@pytest.mark.parametrize(
    "text",
    [
        "pump,1e-4\nmain valve,0.02",
        "Pump rates, March\r\n\r\npart,probability\r\nPump , 0.0001\r\n,\r\nMAIN VALVE,2%\r\n",
        "sep=;\nTeil;Wert\npump;1,00E-04\nmain valve;0,02\n",
        '# per demand\n"pump","0,0001"\n"main valve","1/50"\n',
        "1e-4\tpump\n.02\tmain valve\n",
        'pump    1e-4\n"main valve"  0.02\n',
        "pump = 1e-4\nmain valve = 0.02\n",
        ",name,p,remark\n0,pump,1e-4,new\n1,main valve,0.02,\n",
        ",0\npump,1e-4\nmain valve,0.02\npump,0.0001\n",
        "part,95% upper bound\npump,1e-4\nmain valve,0.02\n",
        "Limits at 90 % confidence\npart,95th percentile,remark\npump,1e-4,5% worse\nmain valve,0.02,see the log\n",
        "Rates of 2024/10/03\n# the upper 10 parts\npump,1e-4\nmain valve,0.02\n",
        "part,Percent\npump,0.01\nmain valve,2\n",
        "part;rate_pct\npump;0,01\nmain valve;2 %\n",
        "part,95% upper bound in %\npump,0.01\nmain valve,2\n",
        "part,rate,unit\npump,1e-4,\nmain valve,2,%\n",
        "Rates in percent\npump,0.01%\nmain valve,2%\n",
        'part rate (%)\npump 0,01\n"main valve" 2\n',
        'pump 0.01 %\n"main valve" 2 percent\n',
        "pump: 0,0001\nmain valve: 0,02\n",
        "| part | rate (%) |\n|---|---|\n| pump | 0.01 |\n| main valve | 2 |\n",
    ],
)
def test_layouts(tmp_path, text):
    assert read(tmp_path, text) == RATES


def test_utf_16_and_vectors(tmp_path):
    assert read(tmp_path, "x\t0.25\n", encoding="utf-16") == {"x": Fraction(1, 4)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pmup,0.1\nx,0.2", "csv:1: there is no input named 'pmup'; did you mean 'pump'"),
        ("name,p\npmup,0.1", "did you mean 'pump'"),
        ("pump,n/a\nx,0.2", "the bias of 'pump' must be a number from 0 to 1, not 'n/a'"),
        ("x,0.2\npump,", "not an empty cell"),
        ("pump,1.5", "from 0 to 1, not '1.5'"),
        ("pump,0.1\npump,0.2", "two different biases"),
        ("pump,0,1\nx,0,2", "columns 2, 3 have numbers"),
        ("pump 0.1\nx[0],0.2\nx[1],0.2", "no input named 'pump 0.1'"),
        ("pump,1e-99999999", "from 0 to 1"),
        ("part,ppm\npump,0.5", "csv:1: 'part,ppm' may give the biases a unit"),
        ("part,failures per 1000\npump,0.5", "a unit"),
        ("part,rate (x 1e-6)\npump,0.5", "a unit"),
        ("part,bound 95 %\npump,0.5", "a unit"),
        ("Rates in percent\npart,rate\npump,0.5", "a unit"),
        ("pump,0.5,this one is in percent", "a unit"),
        ("pump,0.5,1e-3 per demand", "a unit"),
        ("# all in %\npump,0.5", "a unit"),
        ("part,%,unit\npump,0.5,%\nx,0.5,‰", "csv:3: .* a unit"),
        ("", "no biases here"),
        ("name,p\n", "no biases here"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, text, message):
    with pytest.raises(lmn.ReadError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "lines",
    [
        "c p weight 1 0.9 0\nc p weight -2 1/4 0",
        "c p weight 1 9\nc p weight -1 1\nc p weight 2 7.5e-1 0",
        "c weights 9 1 3 1",
        "w 1 0.9\nw\t2\t0.75",
        "w 1 9 0\nw -1 1 0\nw -2 0.25 0",
    ],
)
def test_dimacs_weights(tmp_path, lines):
    f = lmn.parse("input x1, x2, x3  output f = x1 | x2 | x3")
    assert read(tmp_path, CNF.format(lines), f) == {"x1": Fraction(9, 10), "x2": Fraction(3, 4)}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("c no weights", "no weights here"),
        ("c p weight 4 0.5 0", "no input x4"),
        ("c p weight 1 2 0", "one weight of at most 1"),
        ("c p weight 1 -0.5 0", "at least 0"),
        ("c p weight 1", "is written as"),
    ],
)
def test_bad_dimacs_weights(tmp_path, lines, message):
    with pytest.raises(lmn.ReadError, match=message):
        read(tmp_path, CNF.format(lines), lmn.parse("input x1, x2, x3  output f = x1"))
