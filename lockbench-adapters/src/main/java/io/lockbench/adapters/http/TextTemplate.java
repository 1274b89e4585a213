package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.workload.service.ServiceVariables;
import io.lockbench.domain.workload.service.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Text whose placeholders are resolved to variable indexes. */
final class TextTemplate {
    /** A variable, and the literal text after it. */
    private record Part(int variableIndex, ValueEncoding encoding, String suffix) {}

    /** Compiles templates. Each {@code ${env:NAME}} becomes literal text. */
    record Compiler(ServiceVariables variables, UnaryOperator<String> environment) {
        TextTemplate compileTemplate(String template, ValueEncoding encoding) {
            return compileTemplate(template, encoding, UnaryOperator.identity());
        }

        /** With {@link ValueEncoding#JSON_VALUE}, the encoding of each placeholder depends on its position. */
        TextTemplate compileTemplate(String template, ValueEncoding encoding, UnaryOperator<String> literalEncoder) {
            List<String> literals = Template.splitLiterals(template);
            List<String> names = Template.findPlaceholders(template);
            List<StringBuilder> texts =
                    new ArrayList<>(List.of(new StringBuilder(literalEncoder.apply(literals.getFirst()))));
            List<Map.Entry<String, ValueEncoding>> placeholders = new ArrayList<>();
            boolean insideString = false;
            for (int index = 0; index < names.size(); index++) {
                String name = names.get(index);
                insideString ^= countUnescapedQuotes(literals.get(index)) % 2 == 1;
                if (name.startsWith(Template.ENV_PREFIX)) {
                    getEnvironmentEncoding(encoding).appendValue(environment.apply(name), texts.getLast());
                } else {
                    placeholders.add(Map.entry(
                            name,
                            encoding == ValueEncoding.JSON_VALUE && insideString
                                    ? ValueEncoding.JSON_STRING
                                    : encoding));
                    texts.add(new StringBuilder());
                }
                texts.getLast().append(literalEncoder.apply(literals.get(index + 1)));
            }
            return new TextTemplate(
                    texts.getFirst().toString(),
                    IntStream.range(0, placeholders.size())
                            .mapToObj(index -> new Part(
                                    variables.getIndex(placeholders.get(index).getKey()),
                                    placeholders.get(index).getValue(),
                                    texts.get(index + 1).toString()))
                            .toArray(Part[]::new));
        }

        /** An environment variable has no type, so it gets no quotes. The caller validates a whole header. */
        private static ValueEncoding getEnvironmentEncoding(ValueEncoding encoding) {
            return switch (encoding) {
                case JSON_VALUE -> ValueEncoding.JSON_STRING;
                case HEADER -> ValueEncoding.NONE;
                default -> encoding;
            };
        }

        private static int countUnescapedQuotes(String json) {
            return StringUtils.countMatches(json.replaceAll("(?s)\\\\.", ""), '"');
        }
    }

    private final String prefix;
    private final Part[] parts;

    private TextTemplate(String prefix, Part[] parts) {
        this.prefix = prefix;
        this.parts = parts;
    }

    boolean isConstant() {
        return parts.length == 0;
    }

    boolean hasAllValues(@Nullable Object[] values) {
        for (Part part : parts) {
            if (values[part.variableIndex()] == null) {
                return false;
            }
        }
        return true;
    }

    String renderText(@Nullable Object[] values) {
        if (isConstant()) {
            return prefix;
        }
        StringBuilder text = new StringBuilder(prefix.length() + 64).append(prefix);
        for (Part part : parts) {
            part.encoding().appendValue(requireNonNull(values[part.variableIndex()]), text);
            text.append(part.suffix());
        }
        return text.toString();
    }

    /** Returns the text with 0 for each variable. */
    String renderSample() {
        return prefix + Stream.of(parts).map(part -> "0" + part.suffix()).collect(joining());
    }
}
