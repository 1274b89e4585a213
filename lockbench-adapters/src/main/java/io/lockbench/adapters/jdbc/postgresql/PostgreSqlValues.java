package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.domain.workload.sql.BinaryValue;
import io.lockbench.domain.workload.sql.IntervalValue;
import io.lockbench.domain.workload.sql.OpaqueValue;
import io.lockbench.domain.workload.sql.TemporalValue;
import io.lockbench.domain.workload.sql.TypedValue;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Reads the values of a user's query. It uses type OIDs, because the driver queries the catalog for a type's name. */
final class PostgreSqlValues {
    /** A separator before three digits is a thousands separator. */
    private static final Pattern MONEY_FRACTION = Pattern.compile("\\d[.,](\\d{1,2})\\D*$");

    private PostgreSqlValues() {}

    static @Nullable Object readValue(ResultSet rows, int column) throws SQLException {
        String text = rows.getString(column);
        if (text == null) {
            return null;
        }
        return switch (rows.unwrap(PgResultSet.class).getColumnOID(column)) {
            case Oid.BOOL, Oid.INT2, Oid.INT4, Oid.INT8, Oid.NUMERIC, Oid.FLOAT4, Oid.FLOAT8 -> rows.getObject(column);
            case Oid.BYTEA -> BinaryValue.of(rows.getBytes(column));
            // The padding of char(n) is not part of the value.
            case Oid.BPCHAR -> StringUtils.stripEnd(text, " ");
            case Oid.DATE -> new TypedValue(new TemporalValue(text), "date");
            case Oid.TIME -> new TypedValue(new TemporalValue(text), "time");
            case Oid.TIMETZ -> new TypedValue(new TemporalValue(text), "timetz");
            case Oid.TIMESTAMP -> new TypedValue(new TemporalValue(text), "timestamp");
            case Oid.TIMESTAMPTZ -> new TypedValue(new TemporalValue(text), "timestamptz");
            case Oid.INTERVAL -> new TypedValue(new IntervalValue(text), "interval");
            case Oid.MONEY -> new TypedValue(parseMoney(text), "money");
            case Oid.JSON -> new TypedValue(new OpaqueValue(text), "json");
            case Oid.JSONB -> new TypedValue(new OpaqueValue(text), "jsonb");
            case Oid.INT2_ARRAY -> new TypedValue(new OpaqueValue(text), "int2[]");
            case Oid.INT4_ARRAY -> new TypedValue(new OpaqueValue(text), "int4[]");
            case Oid.INT8_ARRAY -> new TypedValue(new OpaqueValue(text), "int8[]");
            case Oid.NUMERIC_ARRAY -> new TypedValue(new OpaqueValue(text), "numeric[]");
            case Oid.TEXT_ARRAY -> new TypedValue(new OpaqueValue(text), "text[]");
            case Oid.VARCHAR_ARRAY -> new TypedValue(new OpaqueValue(text), "varchar[]");
            case Oid.UUID_ARRAY -> new TypedValue(new OpaqueValue(text), "uuid[]");
            // The text of a uuid has the order of its bytes.
            case Oid.TEXT, Oid.VARCHAR, Oid.NAME, Oid.CHAR, Oid.UUID -> text;
            default -> new OpaqueValue(text);
        };
    }

    /** The format depends on {@code lc_monetary}: {@code -$1,234.50}, {@code ($1,234.50)} or {@code -1.234,50 €}. */
    private static BigDecimal parseMoney(String text) {
        Matcher fraction = MONEY_FRACTION.matcher(text);
        BigDecimal amount = new BigDecimal(StringUtils.getDigits(text))
                .movePointLeft(fraction.find() ? fraction.group(1).length() : 0);
        return StringUtils.containsAny(text, '-', '(') ? amount.negate() : amount;
    }
}
