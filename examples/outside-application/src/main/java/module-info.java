module org.example.app {
  requires io.github.jvol;
  requires io.github.jvol.collective;

  // So that jvol can read and make the records of this package.
  opens org.example.app to
      io.github.jvol;
}
