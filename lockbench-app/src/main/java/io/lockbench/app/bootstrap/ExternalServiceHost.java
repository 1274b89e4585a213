package io.lockbench.app.bootstrap;

import io.lockbench.adapters.http.SecretFilter;
import io.lockbench.adapters.http.ServiceAddresses;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.workload.ServiceSpec;
import java.util.HashMap;
import java.util.Map;

/** The services that the user runs, at {@code service.url}. */
final class ExternalServiceHost implements ServiceHost {
    private final Map<ServiceSpec, ServiceRequests> requestsBySpec = new HashMap<>();
    private final SecretFilter knownSecrets = new SecretFilter();

    @Override
    public ServiceRequests getRequests(ServiceSpec spec) {
        return requestsBySpec.computeIfAbsent(
                spec,
                _ -> new ServiceRequests(
                        spec.service(), spec.parameters(), System::getenv, knownSecrets, ServiceAddresses.NONE));
    }

    @Override
    public ServiceLease beginTrial(Settings settings) {
        return ServiceLease.NONE;
    }

    @Override
    public Map<String, String> readEnvironment() {
        return EnvironmentInfo.collectProperties();
    }
}
