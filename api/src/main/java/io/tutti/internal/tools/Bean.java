package io.tutti.internal.tools;

import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.InvalidAttributeValueException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.ReflectionException;

/**
 * An MBean whose attributes come from a list of definitions. What it hands out are the JDK's types, which any client
 * has.
 */
abstract sealed class Bean implements DynamicMBean permits PerformanceBean, SettingsBean {
    private final MBeanInfo info;

    Bean(String description, Stream<MBeanAttributeInfo> attributes, MBeanOperationInfo... operations) {
        info = new MBeanInfo(
                getClass().getName(),
                description,
                attributes.toArray(MBeanAttributeInfo[]::new),
                null,
                operations,
                null);
    }

    abstract Object read(String name);

    @Override
    public final MBeanInfo getMBeanInfo() {
        return info;
    }

    @Override
    public final Object getAttribute(String name) throws AttributeNotFoundException {
        find(name);
        return read(name);
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException, InvalidAttributeValueException {
        if (!find(attribute.getName()).isWritable()) {
            throw new AttributeNotFoundException(attribute.getName() + " is read-only");
        }
    }

    private MBeanAttributeInfo find(String name) throws AttributeNotFoundException {
        return Stream.of(info.getAttributes())
                .filter(attribute -> attribute.getName().equals(name))
                .findAny()
                .orElseThrow(() -> new AttributeNotFoundException(name));
    }

    @Override
    public final AttributeList getAttributes(String[] names) {
        AttributeList found = new AttributeList();
        for (String name : names) {
            try {
                found.add(new Attribute(name, getAttribute(name)));
            } catch (AttributeNotFoundException e) {
                // JMX reports a failure by leaving the attribute out.
            }
        }
        return found;
    }

    @Override
    public final AttributeList setAttributes(AttributeList attributes) {
        AttributeList done = new AttributeList();
        for (Attribute attribute : attributes.asList()) {
            try {
                setAttribute(attribute);
                done.add(attribute);
            } catch (JMException e) {
                // JMX reports a failure by leaving the attribute out.
            }
        }
        return done;
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature) throws ReflectionException {
        throw new ReflectionException(new NoSuchMethodException(operation));
    }
}
