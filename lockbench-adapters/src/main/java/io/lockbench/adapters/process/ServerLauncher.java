package io.lockbench.adapters.process;

import io.lockbench.domain.EnvironmentException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts a private server from the first candidate that works: those of {@link ProgramFinder}, then Docker's. */
final class ServerLauncher {
    private final ServerChoice.@Nullable Source source;
    private final ProgramFinder finder;
    private final Consumer<String> warnings;

    /** All servers of one kind use the same binary. */
    private final Map<Program, Program.Installation> selectedPrograms = new ConcurrentHashMap<>();

    ServerLauncher(ServerChoice.@Nullable Source source, ProgramFinder finder, Consumer<String> warnings) {
        this.source = source;
        this.finder = finder;
        this.warnings = warnings;
    }

    ProgramFinder getFinder() {
        return finder;
    }

    /**
     * @param urlOption the option that selects an external server instead
     * @param dockerLauncher null if the server must be a local process
     */
    Server launchServer(
            Program program,
            String urlOption,
            Function<Program.Installation, Server> localLauncher,
            @Nullable Supplier<Server> dockerLauncher) {
        Program.Installation selected = selectedPrograms.get(program);
        if (selected != null) {
            return localLauncher.apply(selected);
        }
        List<String> failures = new ArrayList<>();
        if (source != ServerChoice.Source.DOCKER) {
            for (Supplier<Optional<Program.Installation>> candidate : finder.listCandidates(program)) {
                Optional<Server> server = candidate
                        .get()
                        .flatMap(installation -> tryLaunchLocal(program, installation, localLauncher, failures));
                if (server.isPresent()) {
                    return server.get();
                }
                Shutdown.checkCancelled();
            }
        }
        if (dockerLauncher != null && source != ServerChoice.Source.LOCAL && DockerServers.isAvailable()) {
            reportFallback(failures, "Docker");
            return dockerLauncher.get();
        }
        throw new EnvironmentException(describeFailure(program, urlOption, failures));
    }

    private Optional<Server> tryLaunchLocal(
            Program program,
            Program.Installation installation,
            Function<Program.Installation, Server> localLauncher,
            List<String> failures) {
        try {
            Server server = localLauncher.apply(installation);
            selectedPrograms.put(program, installation);
            reportFallback(failures, installation.path().toString());
            return Optional.of(server);
        } catch (EnvironmentException e) {
            failures.add(installation.path() + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    private void reportFallback(List<String> failures, String replacement) {
        if (!failures.isEmpty()) {
            warnings.accept(String.join("\n", failures) + "\nUsing " + replacement + " instead.");
        }
    }

    private String describeFailure(Program program, String urlOption, List<String> failures) {
        if (source == ServerChoice.Source.DOCKER) {
            return "--services docker requires a running Docker daemon, but none responded. Start Docker, or omit the option.";
        }
        String problem = failures.isEmpty()
                ? "no %s was found.".formatted(program.getRequirement())
                : String.join("\n", failures) + "\nNo other %s was found.".formatted(program.getRequirement());
        return "%s Install it, or micromamba, mamba or conda so that LockBench can install it, or Docker. Or specify an external server with %s."
                .formatted(problem, urlOption);
    }
}
