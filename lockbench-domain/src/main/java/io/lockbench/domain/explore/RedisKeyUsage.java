package io.lockbench.domain.explore;

import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds how the commands of a trace use their Redis keys. It does not look into scripts. */
final class RedisKeyUsage {
    private static final Pattern INCREMENT = Pattern.compile("(?:^|^MULTI |; )H?(?:INCR|DECR)\\w* ([^\\s;]+)");
    private static final Pattern READ = Pattern.compile("(?:GET|HGET|HMGET|HGETALL) (\\S+)");
    private static final Pattern WRITE = Pattern.compile("(?:^|^MULTI |; )(?:SET|P?SETEX|HM?SET) (\\S+)");

    private RedisKeyUsage() {}

    static Set<String> findIncrementedKeys(Trace trace) {
        return trace.streamEvents(TraceEvent.Statement.class)
                .flatMap(command -> streamKeys(INCREMENT, command))
                .collect(toSet());
    }

    /** Returns the keys that an actor overwrites after it has read a value from them. */
    static Set<String> findRewrittenKeys(Trace trace) {
        Set<List<?>> reads = new HashSet<>();
        Set<String> keys = new HashSet<>();
        for (TraceEvent.Statement command :
                trace.streamEvents(TraceEvent.Statement.class).toList()) {
            Matcher read = READ.matcher(command.text());
            if (read.lookingAt()
                    && command.firstRow().values().stream().anyMatch(reply -> !reply.matches("empty|(nil|, )*"))) {
                reads.add(List.of(command.actor(), read.group(1)));
            }
            streamKeys(WRITE, command)
                    .filter(key -> reads.contains(List.of(command.actor(), key)))
                    .forEach(keys::add);
        }
        return keys;
    }

    private static Stream<String> streamKeys(Pattern pattern, TraceEvent.Statement command) {
        return pattern.matcher(command.text()).results().map(match -> match.group(1));
    }
}
