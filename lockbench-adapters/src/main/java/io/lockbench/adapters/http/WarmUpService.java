package io.lockbench.adapters.http;

import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.mix.OperationSettings;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.service.Capture;
import io.lockbench.domain.workload.service.HttpOperation;
import io.lockbench.domain.workload.service.Outcomes;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.ResponseMatcher;
import io.lockbench.domain.workload.service.ServiceSettings;
import java.util.List;
import java.util.Map;

/** Creates a synthetic workload for a {@link WarmUpStub}, with the features of a user's service and none of its data. */
final class WarmUpService {
    private static final RequestTemplate WRITE = new RequestTemplate(
            null, "/orders", "{\"id\": ${order}, \"product\": ${product}, \"quantity\": ${quantity}}");

    private WarmUpService() {}

    static ServiceSpec createSpec(String url, ServiceSpec original) {
        ServiceSettings service = original.service();
        boolean hasOneRequest = original.parameters().isEmpty()
                && service.login().isEmpty()
                && service.write() != null
                && service.write().capture().isEmpty();
        return new ServiceSpec(
                DatabaseEngine.MYSQL,
                ServiceSettings.ofOperations(
                        url,
                        service.headers().isEmpty()
                                ? Map.of()
                                : Map.of("Idempotency-Key", new Secret("warm-up-${order}")),
                        Map.of(
                                OperationSettings.DEFAULT_NAME,
                                new HttpOperation(
                                        null,
                                        null,
                                        hasOneRequest ? List.of(WRITE) : List.of(createFirstStep(), createSecondStep()),
                                        Origin.UNKNOWN)),
                        new RequestTemplate(null, "/stock", null),
                        createOutcomes(service.outcomes())),
                hasOneRequest
                        ? Map.of()
                        : Map.of(
                                "user",
                                new Parameter(
                                        List.of(),
                                        List.of("warm-up a", "warm-up b"),
                                        null,
                                        null,
                                        null,
                                        null,
                                        null,
                                        Origin.UNKNOWN)),
                original.stock());
    }

    private static Outcomes createOutcomes(Outcomes original) {
        List<ResponseMatcher> rejected = List.of(new ResponseMatcher(null, 500, null, "already", null, null));
        return original.json() == null
                ? new Outcomes(
                        ResponseMatcher.listOf("200", "201"), ResponseMatcher.listOf("409"), rejected, List.of(), null)
                : new Outcomes(
                        ResponseMatcher.listOf("200", "placed"),
                        ResponseMatcher.listOf("sold-out"),
                        rejected,
                        List.of(),
                        "/result");
    }

    private static RequestTemplate createFirstStep() {
        return new RequestTemplate(
                RequestTemplate.Method.GET,
                "/stock?user=${user}",
                null,
                Map.of(),
                Map.of(),
                Map.of("remaining", new Capture("/remaining", null, null), "token", new Capture(null, "[a-z]+", null)),
                null,
                null,
                Origin.UNKNOWN);
    }

    private static RequestTemplate createSecondStep() {
        return new RequestTemplate(
                null,
                "/orders/${remaining}",
                "{\"id\": \"${uuid}\", \"user\": ${user}}",
                Map.of(),
                Map.of("Authorization", new Secret("Bearer ${token}")),
                Map.of(),
                null,
                null,
                Origin.UNKNOWN);
    }
}
