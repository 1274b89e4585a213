package io.lockbench.adapters.http;

import io.lockbench.domain.workload.service.ServiceVariables;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variables and cookies of one client of a service. Not thread-safe. */
final class Session {
    /**
     * Greater than every order id, and within 32 bits. Not seeded, because a service may have stored an earlier run's
     * values.
     */
    private static final AtomicLong NEXT_REQUEST_ID =
            new AtomicLong(ThreadLocalRandom.current().nextLong(1_100_000_000, 2_000_000_000));

    private final ServiceVariables variables;
    private final @Nullable Object[] values;
    private CookieJar cookies = CookieJar.EMPTY;
    private List<String> credentials = List.of();

    Session(ServiceVariables variables) {
        this.variables = variables;
        this.values = new Object[variables.getNames().size()];
    }

    Session(Session original) {
        this.variables = original.variables;
        this.values = original.values.clone();
        this.cookies = original.cookies;
        this.credentials = original.credentials;
    }

    /** Returns a copy for a request that is not an order. It has its own id, so that no idempotency key is repeated. */
    Session copyWithUniqueId(int product) {
        Session copy = new Session(this);
        variables.setBuiltIns(copy.values, NEXT_REQUEST_ID.getAndIncrement(), product, 0);
        return copy;
    }

    /** Returns the array itself, at the indexes of {@link ServiceVariables}. */
    @Nullable
    Object[] getValues() {
        return values;
    }

    CookieJar getCookies() {
        return cookies;
    }

    void storeCookies(ParsedResponse response) {
        cookies = cookies.withCookiesOf(response);
    }

    /** Keeps the cookies only as secrets. */
    void discardCookies() {
        addCredentials(cookies.getValues().stream());
        cookies = CookieJar.EMPTY;
    }

    /** Returns the values that its login sent. */
    List<String> getCredentials() {
        return credentials;
    }

    void addCredentials(Stream<String> newCredentials) {
        credentials = Stream.concat(credentials.stream(), newCredentials).toList();
    }
}
