package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A test in a rules file, such as {@code avg_msg_size<=4096}; {@code limit} is its value if that is a number. */
record Condition(Subject subject, String relation, String value, long limit) {
    private static final Pattern FORM = Pattern.compile("([a-z_]+)(<=|<|>|=)(.+)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final long NOT_A_NUMBER = -1;

    /** What a test is about, with the words that it takes. */
    enum Subject {
        COLLECTIVE(""),
        COMM_TYPE("=intra =inter"),
        COMM_SIZE("<=N =pow2 =node_comm_size =any"),
        COMM_NODES("<=N =any"),
        COMM_AVG_PPN("<=N =any"),
        COMM_HIERARCHY("=parent =node =node_roots =flat =any"),
        IS_NODE_CONSECUTIVE("=yes =no"),
        IS_MULTI_THREADED("=yes =no"),
        AVG_MSG_SIZE("<=N =any"),
        TOTAL_MSG_SIZE("<=N =any"),
        COUNT("<=N <pow2 =any"),
        IS_COMMUTATIVE("=yes =no"),
        IS_OP_BUILT_IN("=yes =no"),
        IS_SENDBUF_INPLACE("=yes =no"),
        IS_BLOCK_REGULAR("=yes =no");

        private final String forms;

        Subject(String forms) {
            this.forms = forms;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** Whether the test means something for a collective, or outside any. */
        boolean appliesTo(@Nullable Collective collective) {
            if (collective == null) {
                return compareTo(AVG_MSG_SIZE) < 0;
            }
            return switch (this) {
                case COLLECTIVE -> false;
                case AVG_MSG_SIZE, TOTAL_MSG_SIZE, COUNT ->
                    collective.isAlltoall() || (collective != Collective.BARRIER && !collective.hasPrivateSizes());
                case IS_COMMUTATIVE, IS_OP_BUILT_IN -> collective.isReduction();
                case IS_SENDBUF_INPLACE -> collective.isAlltoall();
                case IS_BLOCK_REGULAR ->
                    collective == Collective.REDUCE_SCATTER || collective == Collective.REDUCE_SCATTER_BLOCK;
                default -> true;
            };
        }
    }

    static Condition on(CollectiveForm operation) {
        return new Condition(Subject.COLLECTIVE, "=", operation.label(), NOT_A_NUMBER);
    }

    /** Reads any test but {@code collective=}, or throws an {@link IllegalArgumentException}. */
    static Condition parse(String key) {
        Matcher form = FORM.matcher(key);
        for (Subject subject : form.matches() ? Subject.values() : new Subject[0]) {
            if (subject.name().equalsIgnoreCase(form.group(1))) {
                List<String> forms = List.of(subject.forms.split(" ", -1));
                String value = form.group(3);
                if (forms.contains("<=N") && NUMBER.matcher(value).matches()) {
                    return new Condition(subject, form.group(2), value, Long.parseLong(value));
                }
                if (!value.equals("N") && forms.contains(form.group(2).concat(value))) {
                    return new Condition(subject, form.group(2), value, NOT_A_NUMBER);
                }
                throw new IllegalArgumentException("'%s' is no test; %s takes %s"
                        .formatted(key, subject.label(), subject.forms.replace("<=N", "<N <=N =N >N")));
            }
        }
        throw new IllegalArgumentException("unknown key '" + key + "'");
    }

    boolean isAny() {
        return value.equals("any");
    }

    /** Whether this is a bound on a size or a count, for which MPICH's files must give an alternative. */
    boolean isBound() {
        return relation.startsWith("<") && subject != Subject.COMM_AVG_PPN;
    }

    boolean holds(CallProperties facts) {
        TeamProperties site = facts.site();
        PlanKey planKey = facts.planKey();
        boolean yes = value.equals("yes");
        return isAny()
                || switch (subject) {
                    case COLLECTIVE -> value.equals(planKey.collective().label(planKey.blocking()));
                    case COMM_TYPE -> site.inter() == value.equals("inter");
                    case COMM_SIZE ->
                        switch (value) {
                            case "pow2" -> site.isPowerOfTwo();
                            case "node_comm_size" -> site.isParent() && site.nodes() == 1;
                            default -> admits(site.size());
                        };
                    case COMM_NODES -> admits(site.nodes());
                    case COMM_AVG_PPN -> admits((site.size() - 1) / site.nodes() + 1);
                    case COMM_HIERARCHY -> site.standing().name().equalsIgnoreCase(value);
                    case IS_NODE_CONSECUTIVE -> site.consecutive() == yes;
                    case IS_MULTI_THREADED -> site.multiThreaded() == yes;
                    case AVG_MSG_SIZE -> admits(facts.average());
                    case TOTAL_MSG_SIZE -> admits(facts.total());
                    case COUNT ->
                        limit == NOT_A_NUMBER
                                ? !Precondition.COUNT_REACHES_POWER.isMetBy(facts)
                                : admits(facts.count());
                    case IS_COMMUTATIVE -> planKey.commutative() == yes;
                    case IS_OP_BUILT_IN -> planKey.predefined() == yes;
                    case IS_SENDBUF_INPLACE -> planKey.inPlace() == yes;
                    case IS_BLOCK_REGULAR -> facts.hasEqualBlocks() == yes;
                };
    }

    private boolean admits(long measured) {
        return switch (relation) {
            case "<" -> measured < limit;
            case "<=" -> measured <= limit;
            case ">" -> measured > limit;
            default -> measured == limit;
        };
    }

    @Override
    public String toString() {
        return subject.label().concat(relation).concat(value);
    }
}
