package io.lockbench.domain.workload.order;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;

/**
 * The settings of the shop's tables and transactions.
 *
 * @param foreignKey whether an order row references its product row, so that the insert also locks the product row
 * @param insertFirst whether {@code StockSession.sellStock} inserts the order before it updates the stock. A strategy
 *     that does not call that method ignores it
 * @param slots the number of rows that a slotted strategy splits each product's stock over
 */
public record DatabaseSettings(
        @JsonProperty("engine") DatabaseEngine engine,
        @JsonProperty("isolation") Isolation isolation,
        @JsonProperty("foreignKey") boolean foreignKey,
        @JsonProperty("insertFirst") boolean insertFirst,
        @JsonProperty("slots") int slots)
        implements Validatable {
    public DatabaseSettings {
        // Format 1 has no engine.
        engine = requireNonNullElse(engine, DatabaseEngine.MYSQL);
    }

    /** SQL's isolation levels. */
    public enum Isolation {
        @JsonProperty("read-uncommitted")
        READ_UNCOMMITTED,
        @JsonProperty("read-committed")
        READ_COMMITTED,
        @JsonProperty("repeatable-read")
        REPEATABLE_READ,
        @JsonProperty("serializable")
        SERIALIZABLE
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("slots", slots, 1, 64);
    }
}
