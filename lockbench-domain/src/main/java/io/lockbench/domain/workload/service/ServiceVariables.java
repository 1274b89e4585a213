package io.lockbench.domain.workload.service;

import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variables of a service's templates, by index: the built-in ones, the parameters, the UUID and the captures. */
public final class ServiceVariables {
    public static final String UUID_NAME = "uuid";
    private static final int FIRST_PARAMETER_INDEX = Template.ORDER_PLACEHOLDERS.size();

    /** Not seeded, because a service may have stored an earlier run's values. */
    private static final long UUID_SALT = new SecureRandom().nextLong();

    private final ParameterSampler sampler;
    private final List<String> names;
    private final int uuidIndex;
    private final boolean usesUuid;

    public ServiceVariables(ServiceSettings service, Map<String, Parameter> parameters) {
        this.sampler = new ParameterSampler(parameters);
        this.names = Stream.of(
                        Template.ORDER_PLACEHOLDERS,
                        sampler.getVariableNames(),
                        List.of(UUID_NAME),
                        listCaptureNames(service.listRequests()))
                .flatMap(List::stream)
                .toList();
        this.uuidIndex = FIRST_PARAMETER_INDEX + sampler.getVariableNames().size();
        this.usesUuid = service.anyRequestUses(service.listRequests(), UUID_NAME);
    }

    public static List<String> listCaptureNames(List<RequestTemplate> requests) {
        return requests.stream()
                .flatMap(request -> request.capture().keySet().stream())
                .distinct()
                .toList();
    }

    public List<String> getNames() {
        return names;
    }

    public int getIndex(String name) {
        return Objects.checkIndex(names.indexOf(name), names.size());
    }

    public ParameterSampler getSampler() {
        return sampler;
    }

    /** Returns the variables of one parameter: its name, or one per column of its feed. */
    public List<String> listVariableNames(String parameterName) {
        return sampler.getVariableNames().stream()
                .filter(name -> name.equals(parameterName) || name.startsWith(parameterName + "."))
                .toList();
    }

    /** Returns the names of a {@link StepTrace}'s captures: the UUID if it is used, and every capture. */
    public List<String> getTracedNames() {
        return names.subList(getFirstTracedIndex(), names.size());
    }

    private int getFirstTracedIndex() {
        return usesUuid ? uuidIndex : uuidIndex + 1;
    }

    public void copyToTrace(@Nullable Object[] values, StepTrace trace) {
        for (int index = getFirstTracedIndex(); index < values.length; index++) {
            Object value = values[index];
            if (value != null) {
                trace.setCapture(index - getFirstTracedIndex(), value);
            }
        }
    }

    /** Sets the built-in variables. {@code id} is the id that the service sees, which determines the UUID. */
    public void setBuiltIns(@Nullable Object[] values, long id, int product, int quantity) {
        values[0] = id;
        values[1] = (long) product;
        values[2] = (long) quantity;
        if (usesUuid) {
            values[uuidIndex] = createUuid(id).toString();
        }
    }

    private static UUID createUuid(long id) {
        SplittableRandom random = new SplittableRandom(UUID_SALT + id);
        // Sets the bits of version 4 and variant 2.
        return new UUID((random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE);
    }

    public void setParameters(@Nullable Object[] values, Order order, ParameterSampler orderSampler) {
        if (uuidIndex > FIRST_PARAMETER_INDEX) {
            Object[] sampledValues = orderSampler.sampleValues(order.seed(), order.id());
            System.arraycopy(sampledValues, 0, values, FIRST_PARAMETER_INDEX, sampledValues.length);
        }
    }

    /** Sets the variables of {@code parameterName} to its value or row at {@code valueIndex}. */
    public void setParameter(@Nullable Object[] values, String parameterName, long valueIndex) {
        int index = getIndex(listVariableNames(parameterName).getFirst());
        for (Object value : sampler.getValues(parameterName, valueIndex)) {
            values[index++] = value;
        }
    }
}
