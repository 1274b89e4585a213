package io.lockbench.domain.workload.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Origin;
import org.jspecify.annotations.Nullable;

/** The source of a product's stock: a number in a GET response, or the result of a query. */
public record StockSource(
        @JsonProperty("path") @Nullable String path,
        @JsonProperty("json") @Nullable String json,
        @JsonProperty("sql") @Nullable String sql,
        @JsonProperty("origin") Origin origin)
        implements ValueSource {
    @Override
    public void validateSettings() {
        validateSource("write :product for the product number");
    }

    boolean usesProduct() {
        return sql != null
                ? sql.contains(":product")
                : Template.findPlaceholders(path).contains("product");
    }
}
