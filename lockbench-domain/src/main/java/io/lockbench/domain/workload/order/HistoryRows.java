package io.lockbench.domain.workload.order;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.Origin;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.ParameterSampler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps each order of a user's workload to its row of {@code lockbench_history}: {@code id}, {@code operation},
 * {@code status}, {@code product}, and then each parameter and capture.
 */
public final class HistoryRows {
    /** Limits the memory that the rows use on the database server. */
    public static final long MAX_ROW_COUNT = 2_000_000;

    private final List<String> operationNames;
    private final ParameterSampler parameters;
    private final List<String> captureNames;
    private final long idOffset;

    /** {@code captureNames} are in the order of a {@link StepTrace}'s captures. The target knows an order by its id plus {@code idOffset}. */
    public HistoryRows(OperationMix mix, List<String> captureNames, long idOffset) {
        this(mix, new ParameterSampler(mix.parameters()), captureNames, idOffset);
    }

    public HistoryRows(OperationMix mix, ParameterSampler parameters, List<String> captureNames, long idOffset) {
        this.operationNames = List.copyOf(mix.operations().keySet());
        this.parameters = parameters;
        this.captureNames = captureNames;
        this.idOffset = idOffset;
    }

    /** Returns the variable of each column, such as {@code user.id}. */
    public List<String> getVariableNames() {
        return Stream.of(List.of("id", "operation", "status", "product"), parameters.getVariableNames(), captureNames)
                .flatMap(List::stream)
                .toList();
    }

    /** Returns values that determine the type of each column before the load. A capture has none. */
    public List<Stream<?>> listPossibleValues() {
        List<Stream<?>> values = new ArrayList<>(List.of(
                Stream.of(idOffset),
                operationNames.stream(),
                Stream.of(Status.values()).map(Names::toExternalName),
                Stream.of(1)));
        values.addAll(parameters.listPossibleValues());
        captureNames.forEach(_ -> values.add(Stream.empty()));
        return values;
    }

    public static String toColumnName(String variableName) {
        return variableName.replace('.', '_');
    }

    /** A capture is null if its step did not run, or the order got no response. */
    public List<@Nullable Object> createRow(Order order, OrderResult result) {
        List<@Nullable Object> row = new ArrayList<>(List.of(
                idOffset + order.id(),
                operationNames.get(order.operationIndex()),
                Names.toExternalName(result.getStatus()),
                order.product()));
        Collections.addAll(row, parameters.sampleValues(order.seed(), order.id()));
        StepTrace trace = result.stepTrace();
        for (int index = 0; index < captureNames.size(); index++) {
            row.add(trace == null ? null : trace.getCapture(index));
        }
        return row;
    }

    /** Throws {@code InvalidInputException} at {@code origin} if a trial of {@code requestCount} requests has too many rows. */
    public static void checkRowCount(long requestCount, Origin origin) {
        if (requestCount > MAX_ROW_COUNT) {
            throw origin.createError(
                    "lockbench_history holds at most %s requests, but a trial sends at least %s. Shorten the storm, or use the counts such as :placed"
                            .formatted(Formats.formatCount(MAX_ROW_COUNT), Formats.formatCount(requestCount)));
        }
    }
}
