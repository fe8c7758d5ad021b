import org.jspecify.annotations.NullMarked;

/** Joins files of one schema, and adds, checks and follows partition keys. */
@NullMarked
module io.github.jvol.concat {
  requires com.google.common;
  requires transitive io.github.jvol;
  requires io.github.jvol.connectors;

  exports io.github.jvol.tools.concat;
}
