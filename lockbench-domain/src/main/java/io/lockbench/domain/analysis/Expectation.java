package io.lockbench.domain.analysis;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Relation;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.metrics.MetricValue;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An assertion about a result, such as {@code A.read_p95_ms >= 100 * B.read_p95_ms} or {@code each.audit == pass}. */
public final class Expectation {
    public static final String EVERY_VARIANT = "each";
    private static final String NUMBER = "\\d[\\d_]*(?:\\.\\d+)?%?";

    /** The possessive quantifiers keep matching linear in the number of spaces. */
    private static final Pattern COLUMN_REFERENCE =
            Pattern.compile("(?:(" + NUMBER + ")\\s*+\\*\\s*+)?(.+)\\.([A-Za-z][\\w-]*)");

    private static final List<String> RUN_COLUMN_NAMES =
            Column.ALL.stream().map(Column::name).toList();
    private static final List<String> COLUMN_NAMES = Stream.concat(
                    RUN_COLUMN_NAMES.stream(), ExplorationColumn.NAMES.stream())
            .distinct()
            .toList();
    private static final MetricValue INCONCLUSIVE = new MetricValue.Text("inconclusive");
    private static final List<String> KEYWORDS =
            List.of("pass", "fail", "inconclusive", "none", "failed", "true", "false");

    /**
     * The outcome of an expectation.
     *
     * @param lacksEvidence whether it failed on an inconclusive audit, or on a variant that could not be measured
     * @param operands null if the expectation applies to each variant and passed for all of them
     */
    public record Check(
            String expression,
            boolean passed,
            boolean lacksEvidence,
            @Nullable Operands operands) {}

    /** The compared values. {@code variantName} is the variant substituted for {@code each}, or null if there is none. */
    public record Operands(@Nullable String variantName, MetricValue left, MetricValue right, RightSide rightSide) {}

    /** The form of the right operand in the expression. */
    public enum RightSide {
        COLUMN,
        CONSTANT,
        PERCENTAGE
    }

    private sealed interface Term {}

    private record Literal(MetricValue value) implements Term {}

    private record Cell(double factor, String variant, String column) implements Term {}

    private final String expression;
    private final Term left;
    private final Relation relation;
    private final Term right;

    /**
     * Throws {@link InvalidInputException} if {@code expression} is malformed or names a variant not in {@code variants}.
     */
    public Expectation(String expression, List<String> variants) {
        Relation.Operands operands = Relation.parse(expression, "NO_LOCK.audit == fail");
        this.expression = expression.strip();
        this.left = parseTerm(operands.left(), variants);
        this.relation = operands.relation();
        this.right = parseTerm(operands.right(), variants);
        if (left instanceof Literal && right instanceof Literal) {
            throw new InvalidInputException(
                    "'%s' references no column; write one as VARIANT.column".formatted(expression));
        }
    }

    public static List<Expectation> parseAll(Scenario scenario) {
        List<String> names = scenario.variants().stream().map(Variant::getName).toList();
        return scenario.expect().stream()
                .map(expression -> new Expectation(expression, names))
                .toList();
    }

    /** Parses an expectation that applies to each variant, such as {@code write_p99_ms <= 200}. */
    public static Expectation parseLimit(String limit) {
        Relation.parse(limit, "write_p99_ms <= 200");
        Expectation expectation = new Expectation(EVERY_VARIANT + "." + limit.strip(), List.of());
        if (!expectation.appliesToRun()) {
            throw new InvalidInputException(
                    "'%s' uses a column of explore, which a rate search does not have".formatted(limit));
        }
        return expectation;
    }

    private static Term parseTerm(String text, List<String> variants) {
        if (text.matches(NUMBER)) {
            return new Literal(MetricValue.of(parseNumber(text)));
        }
        Matcher cell = COLUMN_REFERENCE.matcher(text);
        if (!cell.matches()) {
            return Names.findName(text, KEYWORDS)
                    .map(keyword -> new Literal(new MetricValue.Text(keyword)))
                    .orElseThrow(() -> new InvalidInputException("'%s' is not a number, a VARIANT.column, or one of %s"
                            .formatted(text, String.join(", ", KEYWORDS))));
        }
        String variant = cell.group(2).equals(EVERY_VARIANT)
                ? EVERY_VARIANT
                : Names.resolveName("variant", cell.group(2), variants);
        return new Cell(
                cell.group(1) == null ? 1 : parseNumber(cell.group(1)),
                variant,
                Names.resolveName("column", cell.group(3), COLUMN_NAMES));
    }

    private static double parseNumber(String text) {
        return Double.parseDouble(text.replace("_", "").replace("%", "e-2"));
    }

    public String getExpression() {
        return expression;
    }

    public boolean appliesToRun() {
        return usesOnlyColumns(RUN_COLUMN_NAMES);
    }

    public boolean appliesToExploration() {
        return usesOnlyColumns(ExplorationColumn.NAMES);
    }

    private boolean usesOnlyColumns(List<String> columnNames) {
        return Stream.of(left, right)
                .allMatch(term -> !(term instanceof Cell cell) || columnNames.contains(cell.column()));
    }

    /** Returns whether this expectation is false if {@code columnName} is 0 for {@code variant}. */
    boolean expectsNonZero(String variant, String columnName) {
        return referencesColumn(variant, columnName)
                && right instanceof Literal literal
                && !satisfiesRelation(MetricValue.of(0), literal.value());
    }

    /** Returns the names of the variants that this expectation references. */
    public List<String> getVariantNames() {
        return Stream.of(left, right)
                .flatMap(term -> term instanceof Cell cell ? Stream.of(cell.variant()) : Stream.empty())
                .filter(variant -> !variant.equals(EVERY_VARIANT))
                .toList();
    }

    /** Returns whether this expectation rules out that {@code variant} passes its audit. */
    public boolean expectsViolationBy(String variant) {
        if (left instanceof Cell cell
                && right instanceof Literal literal
                && List.of(variant, EVERY_VARIANT).contains(cell.variant())) {
            return switch (cell.column()) {
                case "audit" ->
                    satisfiesRelation(new MetricValue.Text("fail"), literal.value())
                            && !satisfiesRelation(new MetricValue.Text("pass"), literal.value());
                case "lost_updates", "oversold" -> !satisfiesRelation(MetricValue.of(0), literal.value());
                default -> false;
            };
        }
        return false;
    }

    /** Returns whether this expectation bounds the failed share of {@code variant}, and so replaces the default bound. */
    boolean boundsFailuresOf(String variant) {
        return referencesColumn(variant, "failed_share", "completed_share")
                && (left instanceof Literal || right instanceof Literal);
    }

    /** Returns whether this bound on the failed share is true if {@code failedShare} of the orders fail. */
    private boolean allowsFailedShare(String variant, double failedShare) {
        MetricValue value = MetricValue.of(referencesColumn(variant, "failed_share") ? failedShare : 1 - failedShare);
        return satisfiesRelation(
                left instanceof Literal literal ? literal.value() : value,
                right instanceof Literal literal ? literal.value() : value);
    }

    /** Returns whether this expectation bounds the failed reads of {@code variant}, or allows many failed orders. */
    boolean boundsReadFailuresOf(String variant) {
        return referencesColumn(variant, "reads_failed")
                || (referencesColumn(variant, "read_p95_ms") && right.equals(new Literal(MetricValue.Text.FAILED)))
                || expectsFailuresOf(variant)
                || (boundsFailuresOf(variant) && allowsFailedShare(variant, 2 * Failures.MAX_SHARE));
    }

    /** Returns whether this expectation is false unless some orders of {@code variant} fail. */
    public boolean expectsFailuresOf(String variant) {
        return boundsFailuresOf(variant) && !allowsFailedShare(variant, 0);
    }

    boolean referencesColumn(String variant, String... columnNames) {
        return Stream.of(left, right)
                .anyMatch(term -> term instanceof Cell cell
                        && List.of(variant, EVERY_VARIANT).contains(cell.variant())
                        && List.of(columnNames).contains(cell.column()));
    }

    /** Returns whether this expectation requires the audit of {@code variant} to be inconclusive. */
    boolean expectsInconclusiveAuditOf(String variant) {
        return referencesColumn(variant, "audit")
                && relation == Relation.EQUAL
                && right.equals(new Literal(INCONCLUSIVE));
    }

    /** Returns the values that a limit compares for {@code row}. */
    public Operands evaluateOperands(ResultRow row) {
        return evaluateOperands(row.getName(), row, List.of(row));
    }

    private Operands evaluateOperands(@Nullable String variantName, ResultRow row, List<? extends ResultRow> rows) {
        return new Operands(variantName, evaluateTerm(left, row, rows), evaluateTerm(right, row, rows), getRightSide());
    }

    public Check evaluateRows(List<? extends ResultRow> rows) {
        boolean forEach = Stream.of(left, right)
                .anyMatch(term -> term instanceof Cell cell && cell.variant().equals(EVERY_VARIANT));
        for (ResultRow row : forEach ? rows : rows.subList(0, 1)) {
            Operands operands = evaluateOperands(forEach ? row.getName() : null, row, rows);
            boolean passed = satisfiesRelation(operands.left(), operands.right());
            if (!passed || !forEach) {
                return new Check(expression, passed, !passed && lacksEvidence(operands, rows), operands);
            }
        }
        return new Check(expression, true, false, null);
    }

    private boolean lacksEvidence(Operands operands, List<? extends ResultRow> rows) {
        return operands.left().equals(INCONCLUSIVE)
                || rows.stream()
                        .filter(row -> getVariantNames().contains(row.getName())
                                || row.getName().equals(operands.variantName()))
                        .anyMatch(ResultRow::lacksEvidence);
    }

    private static MetricValue evaluateTerm(Term term, ResultRow currentRow, List<? extends ResultRow> rows) {
        return switch (term) {
            case Literal literal -> literal.value();
            case Cell cell -> {
                MetricValue value = rows.stream()
                        .<ResultRow>map(row -> row)
                        .filter(row -> row.getName().equals(cell.variant()))
                        .findFirst()
                        .orElse(currentRow)
                        .getValue(cell.column());
                yield value instanceof MetricValue.Numeric numeric
                        ? new MetricValue.Numeric(cell.factor() * numeric.value(), numeric.undersampled())
                        : value;
            }
        };
    }

    private RightSide getRightSide() {
        if (right instanceof Cell) {
            return RightSide.COLUMN;
        }
        return expression.endsWith("%") ? RightSide.PERCENTAGE : RightSide.CONSTANT;
    }

    /** Returns false if either value was not measured. Two failed percentiles are equal but unordered. */
    private boolean satisfiesRelation(MetricValue leftValue, MetricValue rightValue) {
        if (leftValue.equals(MetricValue.Text.EMPTY) || rightValue.equals(MetricValue.Text.EMPTY)) {
            return false;
        }
        return relation.isSatisfiedBy(
                leftValue.equals(rightValue) && !relation.isOrdering()
                        ? 0
                        : leftValue.toComparableValue() - rightValue.toComparableValue());
    }
}
