package io.lockbench.adapters.jdbc;

import org.jspecify.annotations.Nullable;

/**
 * Where an account creates a shop's tables.
 *
 * @param ownSchema as in {@link ShopTables}
 * @param missingGrant the statement that would allow it; null unless the account is known to lack the privilege
 */
public record ShopLocation(boolean ownSchema, @Nullable String missingGrant) {}
