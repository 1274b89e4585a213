package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toSet;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The code of a routine or a step. It may be in any language and may build SQL in strings, so it is matched as text. */
final class RoutineCode {
    private static final Pattern COMMENT_OR_MESSAGE =
            Pattern.compile("--.*|(?s:/\\*.*?(?:\\*/|\\z))|\\b(?:raise|signal)\\s[^;]*");

    /** The group is the first word of the table's name. */
    private static final Pattern WRITE = Pattern.compile("""
            (?xU) \\b (?:
                (?:insert|replace|merge) \\s+ (?:ignore\\s+)? (?:into\\s+ | (?=[^;]{1,500}?\\s(?:values?|select|set)\\b))
              | delete \\s+ (?:from\\s+ | (?=[^;]{1,500}?\\sfrom\\b))
              | (?<!for\\s) (?<!key\\s) update \\s+ (?=[^;]{1,500}?\\sset\\b)
            ) ["`]? ([\\w%']+)""");

    private static final Pattern TEMPORARY_TABLE =
            Pattern.compile("(?U)\\bcreate\\s+temp(?:orary)?\\s+table\\s+(?:if\\s+not\\s+exists\\s+)?[\"`]?(\\w+)");
    /** A whole statement that changes one table, whose name is the group. */
    private static final Pattern SINGLE_TABLE_CHANGE = Pattern.compile("""
            (?xU) \\A \\s* (?:
                (?:insert|replace|merge) \\s+ (?:ignore\\s+)? (?:into\\s+)?
              | delete \\s+ from \\s+
              | update \\s+ (?= \\S+ \\s+ (?:(?:as\\s+)?\\w+\\s+)? set\\b)
              | truncate \\s+ (?:table\\s+)?
              | (?:drop|alter) \\s+ (?:temporary\\s+)? table \\s+ (?:if\\s+exists\\s+)?
              | create \\s+ (?:unique\\s+)? index \\s [^(]{0,200}? \\bon \\s+
            ) ["`]? (\\w++) ["`]?+ (?!\\s*[.,])""");

    private static final Pattern CALL = Pattern.compile("(?U)\\b(\\w++)[\"`]?\\s*+\\(|\\bcall\\s++(\\w++)(?!\\s*\\.)");

    private final Set<String> temporaryTableNames;
    private final Set<String> singleTargetNames;
    private final boolean hasWrite;
    private final Set<String> calledNames;

    RoutineCode(String code) {
        String text = COMMENT_OR_MESSAGE.matcher(code.toLowerCase(Locale.ROOT)).replaceAll(" ");
        this.temporaryTableNames = findNames(TEMPORARY_TABLE, text);
        this.hasWrite = !temporaryTableNames.containsAll(findNames(WRITE, text));
        this.singleTargetNames = findNames(SINGLE_TABLE_CHANGE, text);
        this.calledNames = findNames(CALL, text);
    }

    /** Returns whether it calls one of {@code writerNames}, or writes to a table other than its own temporary ones. */
    boolean hasWriteOrCalls(Set<String> writerNames) {
        return hasWrite || callsAny(writerNames);
    }

    boolean callsAny(Set<String> routineNames) {
        return calledNames.stream().anyMatch(routineNames::contains);
    }

    /** Returns whether it is a statement whose only target is one of {@code tableNames}. */
    boolean targetsOnly(Set<String> tableNames) {
        return singleTargetNames.stream().anyMatch(tableNames::contains);
    }

    Set<String> getTemporaryTableNames() {
        return temporaryTableNames;
    }

    private static Set<String> findNames(Pattern pattern, String text) {
        return pattern.matcher(text)
                .results()
                .map(match -> requireNonNullElseGet(match.group(1), () -> match.group(2)))
                .collect(toSet());
    }
}
