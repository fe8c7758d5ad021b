package io.github.jvol.examples;

import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class PandasTest {
  @Test
  void pandasReadsQueriesAndExtendsWhatWasAppended(@TempDir Path folder) throws Exception {
    Judge pandas = new Judge("pandas_judge.py", folder);
    pandas.run("make()");
    Path path = folder.resolve("t.h5");
    PandasRows.main(new String[] {path.toString(), "trades", "JVOL", "-1"});
    PandasRows.main(new String[] {path.toString(), "trades", "X", "-2"});
    try (JvolFile file = Jvol.edit(path)) {
      file.update(
          root -> {
            Group frame = root.group("mixed");
            PandasRows.append(frame, frame.dataset("table").read(Object.class));
          });
    }
    pandas.run("judge()");
  }
}
