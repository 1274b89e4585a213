package io.lockbench.domain.application;

import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.explore.ExplorationTarget;
import java.util.Map;

/** Creates the target of each variant of an exploration. */
public interface ExplorationProvider extends AutoCloseable {

    /** Returns the versions and settings of the servers, for the result. */
    Map<String, String> readEnvironment();

    ExplorationTarget openTarget(Settings settings);

    @Override
    void close();
}
