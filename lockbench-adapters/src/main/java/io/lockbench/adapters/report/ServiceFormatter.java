package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.ExplorationRow;
import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.ServiceObservations;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Formats what an exploration learnt about a service. */
public final class ServiceFormatter {
    private static final int MAX_STATEMENT_LENGTH = 60;

    private ServiceFormatter() {}

    /** Returns sentences that start in lower case. */
    public static String formatObstacle(Obstacle obstacle) {
        return switch (obstacle.kind()) {
            case NO_STATEMENTS ->
                "no statement or command came through the proxy. The service must take its addresses from service.env, with TLS off, and the requests must reach its data: see its log. If it answers from memory, set service.restart: true.";
            case UNSTABLE_STATEMENTS ->
                "%s sends other statements in identical runs: %s, and then %s. If the service keeps state in memory, set service.restart: true."
                        .formatted(
                                obstacle.operationName(),
                                quoteStatement(obstacle.statements().getFirst(), "no more"),
                                quoteStatement(obstacle.statements().getLast(), "no more"));
            case TLS ->
                "the service uses TLS, which the proxy cannot read. Set sslMode=DISABLED for MySQL, sslmode=disable for PostgreSQL, and redis:// in place of rediss://.";
            case COMPRESSION ->
                "the service compresses its MySQL traffic, which the proxy cannot read. Set useCompression=false, or compress: false.";
            case UNKNOWN_PROTOCOL ->
                "the service sent bytes that the proxy cannot frame. Turn off TLS and compression in its database and Redis clients.";
        };
    }

    private static String quoteStatement(String statement, String textIfEmpty) {
        return statement.isEmpty()
                ? textIfEmpty
                : "\"" + StringUtils.abbreviate(statement, "…", MAX_STATEMENT_LENGTH) + "\"";
    }

    /** Returns a sentence on where schedules may have been left out, or empty text. */
    static String formatGuesses(List<ServiceObservations.Guess> guesses) {
        List<String> clauses = guesses.stream()
                .map(guess -> guess.operationName()
                        + switch (guess.kind()) {
                            case SILENT -> " sent nothing after " + quoteStatement(guess.statement(), "its start");
                            case SPINNING -> " repeated " + quoteStatement(guess.statement(), "");
                            case SHARED_CONNECTION ->
                                " had %s behind another actor's command on one connection, which instances: 2 avoids"
                                        .formatted(quoteStatement(guess.statement(), ""));
                        })
                .toList();
        return clauses.isEmpty()
                ? ""
                : "An actor was taken to be waiting, which may leave out schedules, where "
                        + FindingFormatter.formatTruncatedList(clauses) + ".";
    }

    /** Returns each operation's statements when it runs alone, as one lane. */
    static List<Lanes> createSerialLanes(ExplorationRow row) {
        ServiceObservations service = row.exploration().service();
        return service == null
                ? List.of()
                : service.serialTraces().stream()
                        .map(trace -> new Lanes(
                                "Serial trace of " + row.getName(),
                                List.of(trace.operationName()),
                                trace.statements().stream()
                                        .map(statement -> new Lanes.Row(0, statement, ""))
                                        .toList(),
                                trace.connectionMillis() == 0
                                        ? List.of()
                                        : List.of("It held a database connection for %s."
                                                .formatted(Formats.formatMillis(trace.connectionMillis()))),
                                ""))
                        .toList();
    }
}
