import pytest

from postman_robot.site import InputError
from postman_robot.site.table import read_table

COLUMNS = {"time_s": float, "office": str, "count": int}


def read(tmp_path, text):
    (tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(tmp_path / "log.csv", COLUMNS)


@pytest.mark.parametrize(
    "text",
    [
        "time_s,office,count\n1.5,Büro,2\n30,b,1\n",
        "\ufeffMail log;;\r\n\r\nTime_s;Office;Count\r\n1,5;Büro;2\r\n;;\r\n30;b;1,0\r\n",
        'count\tnote\toffice\ttime s\n2\tx\t"Büro"\t15e-1\n1\t\t b \t30',
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    table = read(tmp_path, text)
    assert [table[name].tolist() for name in COLUMNS] == [[1.5, 30], ["Büro", "b"], [2, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,office,count\n1,a,1\n", "no header row names the columns time_s"),
        ("time_s,office,count\n\n1,a,1.5\n", "line 3: count: expected a whole number"),
        ("time_s,office,count\nnan,a,1\n", "line 2: time_s: expected a number"),
        ("time_s,office,count\n1,5,a,1\n", "line 2: 4 cells"),
        ("time_s;office;count\n1,234;a;1\n", "decimals or thousands"),
        ("time_s,office,count,count\n1,a,1,2\n", "repeated"),
        ("time_s,office,count\n1,Büro,1\n".encode("cp1252"), "line 2: this is not UTF-8"),
    ],
)
def test_bad_tables_name_the_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
