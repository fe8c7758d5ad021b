package io.github.jvol.tools.concat;

import com.google.common.hash.Hashing;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Communicator;
import io.github.jvol.tools.concat.Concat.Phase;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rank's way through a concatenation. Rank 0 holds the output's transaction throughout. */
final class RankRun {
  private final Concat.Settings settings;
  private final Location output;
  private final long budget;
  private final PhaseMeter meter;
  private final Communicator ranks;
  private final Problems warnings = new Problems();
  private int datasets;
  private List<String> droppedKeys = List.of();

  RankRun(Concat.Settings settings, long budget, PhaseMeter meter, Communicator ranks) {
    this.settings = settings;
    this.budget = budget;
    this.meter = meter;
    this.ranks = ranks;
    output = settings.output();
  }

  Concat.Report call() {
    ByteWriter outcome = new ByteWriter();
    if (ranks.rank() == 0) {
      outcome.number(commit());
    } else {
      work(null, false);
    }
    byte[] epoch = ranks.broadcast(outcome::toBytes);
    return new Concat.Report(
        datasets, meter.total(), new ByteReader(epoch).number(), warnings.lines(), meter.times());
  }

  private long commit() {
    Inputs.checkDistinct(settings.inputs(), output);
    if (settings.append()) {
      try (JvolFile file = Jvol.edit(output)) {
        return file.update(settings.note(), root -> work(root, takesChunks(file.capabilities())));
      }
    }
    try (JvolFile file =
        Jvol.create(
            output, settings.note(), root -> work(root, takesChunks(output.capabilities())))) {
      return file.epoch().number();
    }
  }

  private static boolean takesChunks(Set<Capability> capabilities) {
    return capabilities.contains(Capability.ENCODED_CHUNKS);
  }

  /** Does all but the commit. Only rank 0 has a root to write to, and knows what it takes. */
  private void work(@Nullable Group root, boolean takesChunks) {
    // Past this point no other writer can change the output, so all ranks see the same one.
    String call =
        "concat with settings " + Hashing.murmur3_128().hashUnencodedChars(settings.toString());
    boolean encoded =
        ranks.combine(call, new byte[takesChunks ? 1 : 0], (low, high) -> low, own -> own).length
            > 0;
    try (Inputs inputs = new Inputs(settings.inputs());
        JvolFile before = settings.append() ? Jvol.open(output) : null) {
      OutputPlan plan = plan(inputs, before);
      datasets = plan.targets.size();
      var transfer =
          new RowTransfer(plan, inputs, ranks, meter, budget, encoded, output.plugins().filters());
      if (root == null) {
        transfer.supply();
      } else {
        meter.begin(Phase.CREATE);
        OutputObjects structure = new OutputObjects(plan, inputs, root, warnings);
        if (before == null) {
          structure.create();
        } else {
          droppedKeys.forEach(root::delete);
          structure.grow(before.root(), meter::pulse);
        }
        if (settings.attributes()) {
          structure.keepAttributes();
        }
        transfer.store(root);
      }
    }
    meter.begin(Phase.COMMIT);
  }

  private OutputPlan plan(Inputs inputs, @Nullable JvolFile before) {
    Problems problems = new Problems();
    Schema schema = firstSchema(inputs);
    EarlierOutput earlier =
        before == null ? null : new EarlierOutput(output, before.root(), problems);
    if (earlier != null && settings.dropKeys()) {
      droppedKeys = earlier.dropKeys(schema);
    }
    addKey(schema, earlier, problems);
    InputSurvey survey = new InputSurvey(schema, inputs, problems, warnings);
    Rows files = Rows.share(inputs.size(), ranks.rank(), ranks.size());
    Tasks.run(
        16 << 20,
        (int) files.count(),
        i -> survey.visit((int) files.first() + i),
        i -> meter.pulse());
    if (ranks.size() > 1) {
      List<byte[]> all = ranks.allGather(survey.toBytes(files));
      for (int rank = 0; rank < all.size(); rank++) {
        if (rank != ranks.rank()) {
          survey.merge(all.get(rank));
        }
      }
    }

    OutputPlan plan = new OutputPlan(survey, inputs, settings, earlier);
    problems.check();
    schema.warn(warnings);
    return plan;
  }

  /** A missing input is passed over here, so that the survey reports it with all other problems. */
  private static Schema firstSchema(Inputs inputs) {
    NotFoundException missing = null;
    for (int file = 0; file < inputs.size(); file++) {
      Location location = inputs.location(file);
      try {
        return inputs.get(file, first -> new Schema(location, Listing.of(first.root())));
      } catch (NotFoundException e) {
        missing = Objects.requireNonNullElse(missing, e);
      }
    }
    throw Objects.requireNonNull(missing);
  }

  private void addKey(Schema schema, @Nullable EarlierOutput earlier, Problems problems) {
    String key =
        settings.key() == null && earlier != null ? earlier.keyName(schema) : settings.key();
    if (key != null) {
      schema.addKey(key, path -> earlier == null || earlier.hasKeyOf(path), problems);
      if (earlier != null) {
        earlier.requireKey(key);
      }
    }
  }
}
