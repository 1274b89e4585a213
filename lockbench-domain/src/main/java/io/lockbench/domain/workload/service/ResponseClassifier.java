package io.lockbench.domain.workload.service;

import io.lockbench.domain.operation.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the listed outcome of a response: by its body or a header first, and then by its status. */
public final class ResponseClassifier {
    /** In order of precedence. */
    private enum Kind {
        BODY,
        /** A value of the field at {@link Outcomes#json}. */
        FIELD,
        STATUS
    }

    /** A response matches if it meets every condition. A null {@code expectedValue} requires that the field is absent. */
    private record Entry(
            Kind kind,
            Reason reason,
            @Nullable Integer status,
            @Nullable String header,
            @Nullable String contains,
            @Nullable String pointer,
            @Nullable String expectedValue) {

        boolean matchesStatus(ServiceResponse response) {
            return status == null || status == response.getStatus();
        }

        boolean readsBody() {
            return (contains != null && header == null) || pointer != null;
        }

        private String getSearchedText(ServiceResponse response) {
            return header == null ? response.getText() : String.join("\n", response.getHeaders(header));
        }

        boolean matchesContent(ServiceResponse response) {
            return (contains == null || getSearchedText(response).contains(contains))
                    && (pointer == null
                            || Objects.equals(expectedValue, Objects.toString(response.findValue(pointer), null)));
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    /** Each list of {@code own} replaces that of {@code shared}. Within one {@link Kind}, its entries come first. */
    public ResponseClassifier(@Nullable Outcomes own, @Nullable Outcomes shared) {
        addOutcomes(own);
        addOutcomes(shared);
        entries.sort(Comparator.comparing(Entry::kind));
    }

    /** {@code placed} is last, because a refusal often has the status or a field of a success. */
    private void addOutcomes(@Nullable Outcomes outcomes) {
        if (outcomes != null) {
            addMatchers(Reason.SOLD_OUT, outcomes.soldOut(), outcomes.json());
            addMatchers(Reason.REJECTED, outcomes.rejected(), outcomes.json());
            addMatchers(Reason.ERROR, outcomes.failed(), outcomes.json());
            addMatchers(Reason.PLACED, outcomes.placed(), outcomes.json());
        }
    }

    private void addMatchers(Reason reason, List<ResponseMatcher> matchers, @Nullable String pointer) {
        if (listsReason(reason)) {
            return;
        }
        for (ResponseMatcher matcher : matchers) {
            String value = matcher.value();
            if (value == null) {
                Kind kind = matcher.contains() == null && matcher.json() == null ? Kind.STATUS : Kind.BODY;
                entries.add(new Entry(
                        kind,
                        reason,
                        matcher.status(),
                        matcher.header(),
                        matcher.contains(),
                        matcher.json(),
                        matcher.expectedValue()));
                continue;
            }
            if (pointer != null) {
                entries.add(new Entry(Kind.FIELD, reason, null, null, null, pointer, value));
            }
            if (value.matches(Outcomes.STATUS_PATTERN)) {
                entries.add(new Entry(Kind.STATUS, reason, Integer.valueOf(value), null, null, pointer, null));
            }
        }
    }

    public boolean listsReason(Reason reason) {
        return entries.stream().anyMatch(entry -> entry.reason() == reason);
    }

    /**
     * Returns the listed outcome, or null if there is none. Returns {@link Reason#UNLISTED_RESPONSE} if the outcome
     * depends on a body that cannot be read.
     */
    public @Nullable Reason findReason(ServiceResponse response) {
        for (Entry entry : entries) {
            if (!entry.matchesStatus(response)) {
                continue;
            }
            if (entry.readsBody() && response.findBodyError() != null) {
                return Reason.UNLISTED_RESPONSE;
            }
            if (entry.matchesContent(response)) {
                return entry.reason();
            }
        }
        return null;
    }
}
