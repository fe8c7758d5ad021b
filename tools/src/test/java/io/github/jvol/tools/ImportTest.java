package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.assertFails;
import static io.github.jvol.tools.Outcome.output;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
  private static final String TABLE =
      "{n: int64, name: utf8, x: float64}  [2]|\"n\",\"name\",\"x\"|1,\"a\",1234.5|2,\"b c\",-0.25|";

  @TempDir Path folder;
  private int files;

  private Object[] command(byte[] csv, String... options) throws IOException {
    Path input = Files.write(folder.resolve("in.csv"), csv);
    return Stream.concat(
            Stream.of("import", input, folder.resolve(++files + ".h5"), "--to", "t"),
            Stream.of(options))
        .toArray();
  }

  /** Returns the type, the shape and the rows, with bars for line ends. */
  private String imported(byte[] csv, String... options) throws IOException {
    Object[] command = command(csv, options);
    Outcome outcome = Outcome.of(command);
    assertEquals(0, outcome.status(), outcome.err());
    return (outcome.out().substring("/t  ".length())
            + output("dump", command[2], "t", "--format", "csv"))
        .replace('\n', '|');
  }

  private String imported(String csv, String... options) throws IOException {
    return imported(csv.getBytes(StandardCharsets.UTF_8), options);
  }

  private void assertRefused(String words, String csv, String... options) throws IOException {
    Object[] command = command(csv.getBytes(StandardCharsets.UTF_8), options);
    assertFails(words, command);
    assertFalse(Files.exists((Path) command[2]));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n,name,x\n1,a,1234.5\n2,b c,-0.25\n",
        "\ufeffn,name,x\r\n1,a,1234.5\r\n2,b c,-0.25",
        "n,name,x\r1,a,1234.5\r2,b c,-0.25\r\u001a",
        "n;name;x\n1;a;1.234,5\n2;b c;-0,25\n",
        "sep=;\nn;name;x\n1;a;1234.5\n2;b c;-.25\n",
        "n\tname\tx\n1\ta\t1\u00a0234,5\n2\tb c\t\u22120,25\n",
        "n | name | x\n1 | a | 1234.5\n2 | b c | -2.5e-1\n",
        "\"n\", \"name\", \"x\"\n\"1\", \"a\", \"1,234.5\"\n\"2\", \"b c\", \"-0.25\"\n",
        "Run 7, by night\n\nn;name;x\n1;a;1234,5\n\n2;b c;-0,25\n\n",
        "Run 7,,,\nDate:,today,,\n,,,\nn,name,x,\n1,a,1234.5,\n,,,\n2,b c,-0.25,\n,,,\n",
        "# made by a script\n# n,name,x\n1,a,1234.5\n2,b c,-0.25\n",
        ",n,name,x\n,1,a,1234.5\n,2,b c,-0.25\n"
      })
  void aTableAsPeopleSaveItIsTheCleanOne(String csv) throws IOException {
    assertEquals(TABLE, imported(csv));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,2.5\n3,4\n",
        "1, 2.5\n3, 4\n",
        "1;2,5\n3;4\n",
        "# a b\n 1.0e+00   2.5\n3 4\n",
        "Title\n1\t2.5\n\n3\t4\n"
      })
  void numbersAloneAreAnArray(String csv) throws IOException {
    assertEquals("float64  [2, 2]|1.0,2.5|3.0,4.0|", imported(csv));
  }

  @Test
  void encodingsAreDeclaredAndNeverGuessed() throws IOException {
    String csv = "name\n\u00e9\n";
    String expected = "{name: utf8}  [1]|\"name\"|\"\u00e9\"|";
    assertEquals(expected, imported(("\ufeff" + csv).getBytes(StandardCharsets.UTF_16LE)));
    assertEquals(
        expected,
        imported(csv.getBytes(StandardCharsets.ISO_8859_1), "--encoding", "windows-1252"));
    assertFails("--encoding", command(csv.getBytes(StandardCharsets.ISO_8859_1)));
  }

  @Test
  void twoReadingsNeedAnOption() throws IOException {
    assertRefused("'1,234' in line 2", "a;b\n1,234;5\n");
    assertTrue(imported("a;b\n1,234;5\n", "--decimal", ",").endsWith("|1.234,5|"));
    assertTrue(imported("a;b\n1,234;5\n", "--decimal", ".").endsWith("|1234,5|"));
    assertRefused("--decimal", "a;b\n1.234;5\n");
    assertRefused("decimal point in '1.5'", "a;b\n1.5;2,5\n");
    assertRefused("--decimal ,", "x\n1,5\n2,5\n");
    assertTrue(imported("x\n1,5\n2,5\n", "--decimal", ",").endsWith("|1.5|2.5|"));
    assertRefused("--separator", "a,b;c\nd,e;f\n");
    assertRefused("'ann'; give --header or --no-header", "ann,1\nbo,2\n");
    assertTrue(
        imported("ann,1\nbo,2\n", "--no-header")
            .startsWith("{column1: utf8, column2: int64}  [2]"));
    assertRefused("line 2 is empty", "1\n\n2\n");
    assertEquals("float64  [3]|1.0|NaN|2.0|", imported("1\n\n2\n", "--empty-rows", "missing"));
    assertRefused("'?' in line 3", "x\n1\n?\n");
    assertTrue(imported("x\n1\n?\n\"\"\n", "--missing", "?").endsWith("|1.0|NaN|NaN|"));
  }

  @Test
  void twoColumnsAreRefusedOnlyIfEachLineIsANumberToo() throws IOException {
    assertRefused("--separator , for two", "1,5\r\n2,25\r\n");
    assertRefused("--decimal , for one", "1,5\nNA\n3\n2,25\n");
    assertEquals("float64  [2]|1.5|2.25|", imported("1,5\n2,25\n", "--decimal", ","));
    assertEquals("int64  [2, 2]|1,5|2,25|", imported("1,5\n2,25\n", "--separator", ","));
    assertEquals("int8  [1, 2]|1,5|", imported("1,5\n", "--type", "int8"));
    for (String csv : new String[] {"1, 5\n", "\"1\",\"5\"\n", "sep=,\n1,5\n"}) {
      assertEquals("int64  [1, 2]|1,5|", imported(csv));
    }
    assertTrue(imported("1,5\n".repeat(300) + "2,-1\n").startsWith("int64  [301, 2]"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.234\t5\n", "1.234;5\n", "1.234|5\n", "1.234 5\n", "1.234\n5\n"})
  void aPointBeforeThreeDigitsNeedsAnotherNumberOrAnOption(String csv) throws IOException {
    assertRefused("'1.234' in line 1", csv);
    assertTrue(imported(csv, "--decimal", ",").contains("|1234"));
    assertTrue(imported(csv + csv.replace("1.", "0.")).contains("|1.234"));
  }

  @Test
  void aRowOfUnitsBecomesAttributes() throws IOException {
    String csv = "Run 7\nn;name;x\n1;;[m/s]\n1;a;1234,5\n2;b c;-0,25\n";
    assertRefused("--units", csv);
    assertEquals(TABLE, imported(csv, "--units"));
    assertEquals("\"m/s\"\n", output("attr", folder.resolve(files + ".h5"), "t", "units:x"));
    assertEquals("int64  [1, 2]|1,2|", imported("a,b\nK,K\n1,2\n", "--units", "--as", "array"));
    assertEquals("\"K\"\n", output("attr", folder.resolve(files + ".h5"), "t", "units"));
    assertRefused("--units needs", "n,name\n2,a\n3,b\n", "--units");
  }

  @Test
  void typesLoseNothing() throws IOException {
    assertRefused("'9007199254740993' in line 3", "a\n0.5\n9007199254740993\n");
    assertRefused("lose digits", "0.5,-9007199254740993\n1,2\n");
    assertTrue(imported("a\n0.5\n100000000000000000000\n").endsWith("|0.5|1.0E20|"));
    assertEquals(
        "{zip: utf8, big: uint64, land: utf8}  [2]|\"zip\",\"big\",\"land\"|\"01067\",18446744073709551615,\"NA\"|\"20095\",1,\"'=x\"|",
        imported("zip,big,land\n01067,18446744073709551615,NA\n20095,1,=x\n"));
    assertRefused("lose digits", "a,b\n9007199254740993,1\n,2\n");
    assertRefused("line 3, column 'a'", "a\n1\n300\n", "--type", "uint8");
    assertRefused("line 3 has 1 cells", "a,b\n1,2\n3\n4,5\n");
    assertRefused("quoted cell", "a,b\n1,\"2\n");
    assertEquals(
        "float32  [1, 2]|1.0,2.0|", imported("a,b\n1,2\n", "--as", "array", "--type", "float32"));
  }

  @Test
  void aLateErrorLeavesTheFileAsItWas() throws IOException {
    Path file = folder.resolve("run.h5");
    Path csv = Files.writeString(folder.resolve("long.csv"), "7,-8\n".repeat(70_000) + "1,999\n");
    output("import", csv, file, "--to", "a", "--filter", "deflate=1", "--chunks", "9000,2");
    assertEquals(
        "[69999, 0] 7 -8\n[70000, 0] 1 999\n", output("dump", file, "a", "--slice", "-2:"));
    String before = output("digest", file) + output("epochs", file);
    assertFails("line 70001", "import", csv, file, "--to", "b", "--type", "int8");
    assertFails("taken", "import", csv, file, "--to", "a");
    assertEquals(before, output("digest", file) + output("epochs", file));
  }

  @Test
  void aCreateOnlyFormatTakesATable() throws IOException {
    Path csv = Files.writeString(folder.resolve("t.csv"), "n,x\n1,2.5\n");
    String store = "zarr:" + folder.resolve("t.zarr");
    output("import", csv, store, "--to", "t", "--as", "array");
    assertEquals("1.0,2.5\n", output("dump", store, "t", "--format", "csv"));
    assertEquals("", output("verify", store));
    assertFails("zarr", "import", csv, store, "--to", "u");
  }

  @Test
  void aDamagedNpyIsRefused() throws IOException {
    String header = "\u0093NUMPY\1\0\70\0{'descr': '<i2', 'fortran_order': False, 'shape': (2,)}\n";
    assertEquals(
        "int16  [2]|1|2|", imported((header + "\1\0\2\0").getBytes(StandardCharsets.ISO_8859_1)));
    Map<String, String> faults =
        Map.of(
            "cut short",
            header + "\1\0",
            "pickled",
            header.replace("'<i2'", " '|O'"),
            "version 4",
            header.replace('\1', '\4'),
            "damaged",
            header.replace('}', ' '));
    for (var fault : faults.entrySet()) {
      assertFails(fault.getKey(), command(fault.getValue().getBytes(StandardCharsets.ISO_8859_1)));
    }
  }

  @Test
  void namesAreNotTakenForATitle() throws IOException {
    assertRefused("a title or the names", "name,,\nbob,NY,x\nal,LA,y\n");
    assertTrue(imported("name,,\nbob,NY,x\nal,LA,y\n", "--skip", "0").contains("[2]"));
    assertTrue(
        imported("People\nname,town\nal,LA\n", "--skip", "1")
            .startsWith("{name: utf8, town: utf8}  [1]"));
    assertRefused("a title or the names", "name\nSmith, J\nDoe, K\n");
    assertTrue(
        imported("name\nSmith, J\nDoe, K\n", "--separator", "tab").startsWith("{name: utf8}  [2]"));
  }

  @Test
  void spacesBesideTextAndPointsAloneNeedAnOption() throws IOException {
    assertRefused("--separator space", "name v\nfoo 1\nbar 2\n");
    assertTrue(
        imported("name v\nfoo 1\nbar 2\n", "--separator", "space")
            .startsWith("{name: utf8, v: int64}  [2]"));
    String hosts = "host,load\n192.168.100.200,1.234\n";
    assertRefused("'192.168.100.200' in line 2", hosts);
    assertTrue(imported(hosts, "--column", "host=utf8").endsWith("|\"192.168.100.200\",1.234|"));
  }
}
